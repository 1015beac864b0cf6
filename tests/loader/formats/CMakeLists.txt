find_package(ZLIB REQUIRED)

sightline_add_tests(format_tests
    SOURCES dae_test.cpp fbx_test.cpp obj_test.cpp overrides_test.cpp ply_and_stl_test.cpp
    LIBRARIES sightline_loader ZLIB::ZLIB)
