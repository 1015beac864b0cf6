sightline_add_tests(renderer_tests
    SOURCES check_test.cpp lit_city_test.cpp old_machine_test.cpp picture_test.cpp
            sample_paths.cpp sample_scenes_test.cpp
    LIBRARIES sightline_loader sightline_renderer)
set_tests_properties(renderer_tests PROPERTIES ENVIRONMENT GTEST_FILTER=-OldMachine.*)

# Mesa keeps its extensions when its version is lowered, so those that matter are taken away.
set(later_extensions base_instance clip_control compute_shader draw_indirect
    gpu_shader5 multi_draw_indirect shader_image_load_store
    shader_storage_buffer_object shading_language_420pack shading_language_packing)
list(TRANSFORM later_extensions PREPEND -GL_ARB_)
list(JOIN later_extensions " " later_extensions)
add_test(NAME old_machine_tests COMMAND renderer_tests --gtest_filter=OldMachine.*)
set_property(TEST old_machine_tests PROPERTY ENVIRONMENT
    MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330
    "MESA_EXTENSION_OVERRIDE=${later_extensions}"
    VK_DRIVER_FILES=${CMAKE_CURRENT_BINARY_DIR}/no_driver.json)
sightline_skip_leak_check(renderer_tests old_machine_tests)
