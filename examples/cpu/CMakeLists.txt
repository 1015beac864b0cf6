cmake_minimum_required(VERSION 3.25)
project(sightline_cpu_example LANGUAGES CXX)

set(SIGHTLINE_GIT_URL "" CACHE STRING "Fetch Sightline from here, in place of an installed one")
if(SIGHTLINE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(sightline GIT_REPOSITORY ${SIGHTLINE_GIT_URL} GIT_TAG HEAD
                         OVERRIDE_FIND_PACKAGE)
endif()
find_package(sightline REQUIRED COMPONENTS core)

add_executable(cpu_example main.cpp)
target_link_libraries(cpu_example PRIVATE sightline::core)

enable_testing()
add_test(NAME cpu_example COMMAND cpu_example)
set_tests_properties(cpu_example PROPERTIES PASS_REGULAR_EXPRESSION "^The same picture, from [0-9] of 41\n$")
