find_package(GTest REQUIRED)

# GoogleMock's headers take a third of the time to compile a test. Compiler caches and editors cope
# badly with precompiled headers, so only CI asks for them.
option(SIGHTLINE_PRECOMPILE "Precompile the tests' common headers" OFF)
if(SIGHTLINE_PRECOMPILE)
    file(CONFIGURE OUTPUT test_headers.cpp CONTENT "")
    add_executable(test_headers ${CMAKE_CURRENT_BINARY_DIR}/test_headers.cpp)
    sightline_configure(test_headers)
    target_link_libraries(test_headers PRIVATE GTest::gmock GTest::gtest_main)
    target_compile_options(test_headers PRIVATE -O0)
    target_precompile_headers(test_headers PRIVATE
        <gmock/gmock.h> <algorithm> <cmath> <filesystem> <fstream> <random> <span> <variant>)
endif()

# One executable and one CTest test, since a process for each case would open a device each time.
#
#   sightline_add_tests(<name> [ON_A_DISPLAY] SOURCES <file>... LIBRARIES <target>...)
function(sightline_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 tests ON_A_DISPLAY "" "SOURCES;LIBRARIES")
    add_executable(${name} ${tests_SOURCES})
    sightline_configure(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE ${tests_LIBRARIES} GTest::gmock GTest::gtest_main)
    if(NOT MSVC)
        # Optimising assertions takes far longer than running them.
        target_compile_options(${name} PRIVATE -O0)
    endif()
    if(SIGHTLINE_PRECOMPILE)
        target_precompile_headers(${name} REUSE_FROM test_headers)
        target_compile_options(${name} PRIVATE -Wno-error=invalid-pch)
        list(FILTER tests_SOURCES EXCLUDE REGEX "_test\\.cpp$")
        set_property(SOURCE ${tests_SOURCES} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    endif()
    set(command ${name})
    if(tests_ON_A_DISPLAY)
        set(command xvfb-run --auto-servernum "--server-args=-screen 0 640x480x24 -noreset"
                    $<TARGET_FILE:${name}>)
    endif()
    add_test(NAME ${name} COMMAND ${command} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# For tests that open and close devices. Lavapipe loses a few bytes each time it is unloaded, and by
# then its name is gone, so no suppression can match. gpu_tests checks the culler itself for leaks.
function(sightline_skip_leak_check)
    set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endfunction()

add_subdirectory(install)
add_subdirectory(core)
add_subdirectory(explain)
add_subdirectory(robustness)
if(SIGHTLINE_TOOLS)
    add_subdirectory(loader)
    add_subdirectory(fuzz)
    add_subdirectory(renderer)
    add_subdirectory(suite)
    add_subdirectory(gpu)
    add_subdirectory(lights)
    add_subdirectory(hosts)
    add_subdirectory(shadows)
    add_subdirectory(queries)
    add_subdirectory(check)
    add_subdirectory(cli)
    add_subdirectory(viewer)
    add_subdirectory(adapters)
    add_subdirectory(c)
    add_subdirectory(manual)
endif()
