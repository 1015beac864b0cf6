find_package(glm REQUIRED)
find_package(hwy REQUIRED)

sightline_add_tests(suite_tests
    SOURCES bounds_test.cpp change_test.cpp detail_test.cpp every_method.cpp occlusion_test.cpp
            own_frame_test.cpp placing.cpp views_test.cpp
    LIBRARIES sightline_loader sightline_renderer glm::glm hwy::hwy)
