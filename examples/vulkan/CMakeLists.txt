cmake_minimum_required(VERSION 3.25)
project(sightline_vulkan_example LANGUAGES CXX)

set(SIGHTLINE_GIT_URL "" CACHE STRING "Fetch Sightline from here, in place of an installed one")
if(SIGHTLINE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(sightline GIT_REPOSITORY ${SIGHTLINE_GIT_URL} GIT_TAG HEAD
                         OVERRIDE_FIND_PACKAGE)
endif()
find_package(sightline REQUIRED COMPONENTS vulkan)
find_package(Vulkan REQUIRED COMPONENTS glslangValidator)

add_executable(vulkan_example gpu.cpp host.cpp main.cpp)
include(shaders.cmake)
target_link_libraries(vulkan_example PRIVATE sightline::vulkan Vulkan::Vulkan)

enable_testing()
add_test(NAME vulkan_example COMMAND vulkan_example)
# Lavapipe loses a few bytes when it is unloaded.
set_tests_properties(vulkan_example PROPERTIES
    ENVIRONMENT ASAN_OPTIONS=detect_leaks=0
    PASS_REGULAR_EXPRESSION "(^|\n)The same picture, from [0-9]?[0-9] of 401\n")
