find_package(hwy REQUIRED)

# The CPU's side of shadows, and the views that shadows.hpp fits, are tested in ../core.
set(helpers ../core/caster_oracle.cpp ../core/oracle.cpp ../core/support.cpp)
sightline_add_tests(shadow_tests
    SOURCES ${helpers} views_test.cpp
    LIBRARIES gpu_test_host hwy::hwy)
target_include_directories(shadow_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(NOT MSVC)
    set_source_files_properties(${helpers} PROPERTIES COMPILE_OPTIONS -O1)
endif()
sightline_skip_leak_check(shadow_tests)
sightline_test_on_sdl(shadow_tests)
