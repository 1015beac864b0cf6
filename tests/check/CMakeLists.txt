# These draw with the software device of the query tests, which need not be compiled twice.
target_sources(occlusion_tests PRIVATE check_test.cpp)
