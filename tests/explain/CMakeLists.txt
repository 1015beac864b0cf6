# These use the worlds of the occlusion tests, which need not be compiled twice.
target_sources(occlusion_tests PRIVATE debug_lines_test.cpp explain_test.cpp)
