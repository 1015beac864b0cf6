find_package(glm REQUIRED)
find_package(hwy REQUIRED)

sightline_add_tests(core_tests
    SOURCES
        allocations.cpp
        caster_oracle.cpp
        culling_test.cpp
        editing_test.cpp
        geometry_test.cpp
        host_data_test.cpp
        lists_test.cpp
        movers_test.cpp
        oracle.cpp
        scene_test.cpp
        shadows_test.cpp
        support.cpp
    LIBRARIES sightline::core glm::glm hwy::hwy)
# The hierarchy and its traversal are tested below the cullers.
target_include_directories(core_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(NOT MSVC)
    # These hold no assertions, and run for every instance on every frame.
    set_source_files_properties(caster_oracle.cpp oracle.cpp support.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
if(SIGHTLINE_FITTING)
    target_sources(core_tests PRIVATE fitting_test.cpp)
    target_link_libraries(core_tests PRIVATE sightline::fitting)
endif()

add_subdirectory(occlusion)
