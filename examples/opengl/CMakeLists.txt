cmake_minimum_required(VERSION 3.25)
project(sightline_opengl_example LANGUAGES CXX)

set(SIGHTLINE_GIT_URL "" CACHE STRING "Fetch Sightline from here, in place of an installed one")
if(SIGHTLINE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(sightline GIT_REPOSITORY ${SIGHTLINE_GIT_URL} GIT_TAG HEAD
                         OVERRIDE_FIND_PACKAGE)
endif()
find_package(sightline REQUIRED COMPONENTS opengl)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(opengl_example host.cpp main.cpp)
target_link_libraries(opengl_example PRIVATE sightline::opengl OpenGL::OpenGL OpenGL::EGL)

enable_testing()
add_test(NAME opengl_example COMMAND opengl_example)
# Mesa loses a few bytes when it is unloaded.
set_tests_properties(opengl_example PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
