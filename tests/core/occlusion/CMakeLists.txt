set(helpers ../allocations.cpp ../oracle.cpp ../support.cpp ray_oracle.cpp world.cpp)
sightline_add_tests(occlusion_tests
    SOURCES ${helpers} back_off_test.cpp interface_test.cpp occluders_test.cpp random_worlds_test.cpp
        tightness_test.cpp
    LIBRARIES sightline::core glm::glm hwy::hwy)
target_include_directories(occlusion_tests PRIVATE .. ${PROJECT_SOURCE_DIR}/src)
if(NOT MSVC)
    # These hold no assertions, and the oracle runs for every sample of every frame.
    set_source_files_properties(${helpers} PROPERTIES COMPILE_OPTIONS -O1)
endif()
