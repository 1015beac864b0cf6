sightline_add_tests(cli_tests
    SOURCES bench_test.cpp command_line_test.cpp host_options_test.cpp small_files_test.cpp output_test.cpp
            old_paths_test.cpp tour_test.cpp verify_test.cpp
    LIBRARIES sightline_verbs)
target_compile_definitions(cli_tests PRIVATE SIGHTLINE_EXECUTABLE="$<TARGET_FILE:sightline_cli>")
add_dependencies(cli_tests sightline_cli)
sightline_skip_leak_check(cli_tests)
