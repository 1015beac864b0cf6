# A host that adds Sightline's source to its own build. It fails if anything leaks out of that.
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)

get_directory_property(cached_before CACHE_VARIABLES)
set(flags_before "${CMAKE_CXX_FLAGS}")
add_subdirectory(../../.. sightline)

get_directory_property(added CACHE_VARIABLES)
list(REMOVE_ITEM added ${cached_before})
list(FILTER added INCLUDE REGEX "^(BUILD|CMAKE|CPACK)_")
list(REMOVE_ITEM added CMAKE_HAVE_LIBC_PTHREAD)
list(FILTER added EXCLUDE REGEX "^CMAKE_PROJECT_VERSION")
if(added OR CMAKE_BUILD_TYPE OR NOT CMAKE_CXX_FLAGS STREQUAL flags_before)
    message(FATAL_ERROR "Settings leaked: ${added} ${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS}")
endif()

foreach(component core fitting vulkan opengl)
    if(NOT TARGET sightline::${component})
        message(FATAL_ERROR "sightline::${component} is not offered")
    endif()
endforeach()
if(TARGET sightline_cli OR TARGET core_tests)
    message(FATAL_ERROR "The tools or the tests are in the host's build")
endif()

add_executable(host ../../../examples/cpu/main.cpp)
target_link_libraries(host PRIVATE sightline::core)
