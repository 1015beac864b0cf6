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

add_library(opengl_host OBJECT host.cpp)
target_compile_features(opengl_host PUBLIC cxx_std_20)
target_link_libraries(opengl_host PUBLIC OpenGL::OpenGL OpenGL::EGL)
add_executable(opengl_example main.cpp)
add_executable(queries_example queries.cpp)

enable_testing()
foreach(example opengl_example queries_example)
    target_link_libraries(${example} PRIVATE sightline::opengl opengl_host)
    add_test(NAME ${example} COMMAND ${example})
    # Mesa loses a few bytes when it is unloaded.
    set_tests_properties(${example} PROPERTIES
        ENVIRONMENT ASAN_OPTIONS=detect_leaks=0
        PASS_REGULAR_EXPRESSION "(^|\n)The same picture, from 1?[0-9] of 41\n")
endforeach()
