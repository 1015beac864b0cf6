cmake_minimum_required(VERSION 3.25)
project(sightline_c_example LANGUAGES C)

set(SIGHTLINE_GIT_URL "" CACHE STRING "Fetch Sightline from here, in place of an installed one")
if(SIGHTLINE_GIT_URL)
    enable_language(CXX)  # To build the library, and link it.
    include(FetchContent)
    FetchContent_Declare(sightline GIT_REPOSITORY ${SIGHTLINE_GIT_URL} GIT_TAG HEAD
                         OVERRIDE_FIND_PACKAGE)
endif()
find_package(sightline REQUIRED COMPONENTS core)

add_executable(c_example main.c)
target_link_libraries(c_example PRIVATE sightline::core)

enable_testing()
add_test(NAME c_example COMMAND c_example)
set_tests_properties(c_example PROPERTIES
    PASS_REGULAR_EXPRESSION "^draw wall\ndraw sign\ncrate: occluded\n$")
