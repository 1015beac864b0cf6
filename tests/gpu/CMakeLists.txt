find_package(glm REQUIRED)

# A host that reads the lists back, on any back end.
add_library(gpu_test_host STATIC
    ../core/allocations.cpp ../suite/placing.cpp host.cpp opengl_driver.cpp vulkan_driver.cpp)
sightline_configure(gpu_test_host)
target_include_directories(gpu_test_host PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gpu_test_host PUBLIC sightline_renderer sdl_test_device glm::glm)
if(TARGET sightline::sdl)
    target_sources(gpu_test_host PRIVATE sdl_driver.cpp)
endif()

sightline_add_tests(gpu_tests
    SOURCES box_oracle.cpp culling_test.cpp draws_test.cpp edits_test.cpp grouped_reuse_test.cpp
            guest_test.cpp opengl_test.cpp ranges_test.cpp reuse_test.cpp shapes_test.cpp
    LIBRARIES gpu_test_host)
if(NOT MSVC)
    target_compile_options(gpu_test_host PRIVATE -O0)
    # It holds no assertions, and runs for every box at every pixel.
    set_source_files_properties(box_oracle.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
set_tests_properties(gpu_tests PROPERTIES
    ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
sightline_test_on_sdl(gpu_tests)

# Mesa reads the override once in a process, so this context that is really old has its own.
add_test(NAME gpu_tests_on_opengl_3_3 COMMAND gpu_tests --gtest_filter=OldContext.*)
set_tests_properties(gpu_tests_on_opengl_3_3 PROPERTIES ENVIRONMENT MESA_GL_VERSION_OVERRIDE=3.3)
sightline_skip_leak_check(gpu_tests_on_opengl_3_3)
