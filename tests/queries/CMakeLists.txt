# The traversal needs no GPU, and shares the worlds of the CPU culler's tests.
target_sources(occlusion_tests PRIVATE rasteriser.cpp software_device.cpp traversal_test.cpp)
if(NOT MSVC)
    # These run for every sample of every frame.
    set_source_files_properties(rasteriser.cpp software_device.cpp
        TARGET_DIRECTORY occlusion_tests PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()

sightline_add_tests(opengl_query_tests SOURCES opengl_test.cpp LIBRARIES sightline_renderer)
sightline_skip_leak_check(opengl_query_tests)
