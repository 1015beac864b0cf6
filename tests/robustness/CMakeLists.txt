find_package(Threads REQUIRED)

sightline_add_tests(robustness_tests
    SOURCES ../core/allocations.cpp memory_test.cpp misuse_test.cpp threads_test.cpp
    LIBRARIES sightline::core Threads::Threads)
