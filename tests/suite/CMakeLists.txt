find_package(glm REQUIRED)
find_package(hwy REQUIRED)

sightline_add_tests(suite_tests
    SOURCES bounds_test.cpp change_test.cpp detail_test.cpp every_method.cpp occlusion_test.cpp
            own_frame_test.cpp placing.cpp views_test.cpp
    LIBRARIES sightline_loader sightline_renderer glm::glm hwy::hwy)

# Two halves of about equal length, for CTest to run side by side.
set(fallbacks "*/vulkan_no_*")
set_tests_properties(suite_tests PROPERTIES ENVIRONMENT GTEST_FILTER=-${fallbacks})
add_test(NAME suite_fallback_tests COMMAND suite_tests --gtest_filter=${fallbacks})
sightline_skip_leak_check(suite_tests suite_fallback_tests)
