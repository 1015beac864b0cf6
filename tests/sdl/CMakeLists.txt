sightline_add_tests(shader_code_tests SOURCES shader_code_test.cpp LIBRARIES sightline::gpu sightline::core)

# Tests that link this also run on SDL3, if it is there.
if(NOT TARGET sightline::sdl)
    add_library(sdl_test_device INTERFACE)
    add_test(NAME sdl_tests COMMAND sh -c "echo 'SDL3 was not found'; test -z \"$CI\" && exit 77")
    set_tests_properties(sdl_tests PROPERTIES SKIP_RETURN_CODE 77)
    function(sightline_test_on_sdl name)
    endfunction()
    return()
endif()

add_library(sdl_test_device STATIC sdl_device.cpp)
sightline_configure(sdl_test_device)
target_compile_definitions(sdl_test_device PUBLIC SIGHTLINE_TEST_SDL)
target_include_directories(sdl_test_device PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sdl_test_device PUBLIC sightline_renderer sightline::sdl ${CMAKE_DL_LIBS})

# Moves a program's cases on SDL3 into tests of their own, which can run beside it. SDL has no way
# to hand over the messages of the validation layers, so they are read from the output.
function(sightline_test_on_sdl name)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-*/sdl*)
    foreach(layer sdl sdl_hlsl)
        add_test(NAME ${name}_on_${layer} COMMAND ${name} --gtest_filter=*/${layer})
        set_tests_properties(${name}_on_${layer} PROPERTIES FAIL_REGULAR_EXPRESSION "Validation Error")
        sightline_skip_leak_check(${name}_on_${layer})
    endforeach()
endfunction()

sightline_add_tests(sdl_tests
    SOURCES ../core/allocations.cpp conformance_test.cpp frames_in_c.c sdl_test.cpp
    LIBRARIES sdl_test_device sdl_example_host sightline::conformance)
target_include_directories(sdl_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_tests_properties(sdl_tests PROPERTIES FAIL_REGULAR_EXPRESSION "Validation Error")
sightline_skip_leak_check(sdl_tests)
