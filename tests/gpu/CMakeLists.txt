find_package(glm REQUIRED)

sightline_add_tests(gpu_tests
    SOURCES
        ../core/allocations.cpp
        ../suite/placing.cpp
        box_oracle.cpp
        culling_test.cpp
        draws_test.cpp
        guest_test.cpp
        host.cpp
        spy_loader.cpp
    LIBRARIES sightline_renderer glm::glm)
if(NOT MSVC)
    # It holds no assertions, and runs for every box at every pixel.
    set_source_files_properties(box_oracle.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
set_tests_properties(gpu_tests PROPERTIES
    ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
