sightline_add_tests(plan_tests
    SOURCES ../core/allocations.cpp plan_test.cpp
    LIBRARIES sightline::gpu)

# The back end that it spoils is the example's.
sightline_add_tests(conformance_tests SOURCES conformance_test.cpp LIBRARIES plan_runner)
sightline_skip_leak_check(conformance_tests)
