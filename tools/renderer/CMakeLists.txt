find_package(Vulkan REQUIRED)
find_package(fmt REQUIRED)

add_library(sightline_renderer STATIC
    vulkan_commands.cpp
    vulkan_device.cpp
    vulkan_memory.cpp)
sightline_configure(sightline_renderer)
target_include_directories(sightline_renderer PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(sightline_renderer PUBLIC sightline::core Vulkan::Vulkan PRIVATE fmt::fmt)
