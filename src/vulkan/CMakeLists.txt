# Only the headers: the host passes its function loader.
find_package(Vulkan REQUIRED)

add_library(sightline_vulkan
    buffer.cpp depth_layouts.cpp device.cpp plan_runner.cpp vulkan_culler.cpp)
add_library(sightline::vulkan ALIAS sightline_vulkan)
sightline_configure(sightline_vulkan)
target_include_directories(sightline_vulkan PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sightline_vulkan PUBLIC sightline_core Vulkan::Headers PRIVATE sightline_gpu hwy::hwy)
