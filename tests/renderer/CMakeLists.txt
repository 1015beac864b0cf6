sightline_add_tests(renderer_tests
    SOURCES picture_test.cpp sample_paths.cpp sample_scenes_test.cpp
    LIBRARIES sightline_loader sightline_renderer)
sightline_skip_leak_check(renderer_tests)
