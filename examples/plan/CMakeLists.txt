cmake_minimum_required(VERSION 3.25)
project(sightline_plan_example LANGUAGES CXX)

set(SIGHTLINE_GIT_URL "" CACHE STRING "Fetch Sightline from here, in place of an installed one")
if(SIGHTLINE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(sightline GIT_REPOSITORY ${SIGHTLINE_GIT_URL} GIT_TAG HEAD
                         OVERRIDE_FIND_PACKAGE)
endif()
find_package(sightline REQUIRED COMPONENTS gpu conformance)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

# The stand-in renderer is the OpenGL example's.
add_library(plan_runner STATIC runner.cpp ../opengl/host.cpp)
target_include_directories(plan_runner PUBLIC . ../opengl)
target_link_libraries(plan_runner PUBLIC sightline::gpu sightline::conformance OpenGL::OpenGL OpenGL::EGL)
add_executable(plan_example main.cpp)
target_link_libraries(plan_example PRIVATE plan_runner)

enable_testing()
add_test(NAME plan_example COMMAND plan_example)
# Mesa loses a few bytes when it is unloaded.
set_tests_properties(plan_example PROPERTIES
    ENVIRONMENT ASAN_OPTIONS=detect_leaks=0
    PASS_REGULAR_EXPRESSION "The back end conforms.\nThe same picture, from 1?[0-9] of 41\n")
