find_package(glm REQUIRED)
find_package(hwy REQUIRED)

file(GLOB cases CONFIGURE_DEPENDS *_test.cpp)
sightline_add_tests(suite_tests
    SOURCES ${cases} every_method.cpp own_culler.cpp placing.cpp variants.cpp
    LIBRARIES sightline_loader sightline_renderer glm::glm hwy::hwy)

# Two halves of about equal length, for CTest to run side by side.
set(on_vulkan "*/vulkan*")
set_tests_properties(suite_tests PROPERTIES ENVIRONMENT GTEST_FILTER=-${on_vulkan})
add_test(NAME suite_vulkan_tests COMMAND suite_tests --gtest_filter=${on_vulkan})
sightline_skip_leak_check(suite_tests suite_vulkan_tests)
