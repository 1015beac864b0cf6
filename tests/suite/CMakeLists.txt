find_package(glm REQUIRED)
find_package(hwy REQUIRED)

file(GLOB cases CONFIGURE_DEPENDS *_test.cpp)
sightline_add_tests(suite_tests
    SOURCES ${cases} every_method.cpp placing.cpp
    LIBRARIES sightline_loader sightline_renderer glm::glm hwy::hwy)

# Two halves of about equal length, for CTest to run side by side.
set(fallbacks "*/vulkan_no_*")
set_tests_properties(suite_tests PROPERTIES ENVIRONMENT GTEST_FILTER=-${fallbacks})
add_test(NAME suite_fallback_tests COMMAND suite_tests --gtest_filter=${fallbacks})
sightline_skip_leak_check(suite_tests suite_fallback_tests)
