find_package(Vulkan REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)

add_library(sightline_renderer STATIC
    # For any graphics API.
    camera.cpp
    device.cpp
    draw_batches.cpp
    frame.cpp
    host_culler.cpp
    shader_inputs.cpp
    stage.cpp
    # For Vulkan.
    needles.cpp
    renderer.cpp
    vulkan_bindings.cpp
    vulkan_commands.cpp
    vulkan_device.cpp
    vulkan_lists.cpp
    vulkan_memory.cpp
    vulkan_picture.cpp
    vulkan_pipelines.cpp
    vulkan_stage.cpp
    vulkan_targets.cpp)
sightline_configure(sightline_renderer)
target_include_directories(sightline_renderer PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(sightline_renderer
    PUBLIC sightline::core sightline::vulkan Vulkan::Vulkan
    PRIVATE fmt::fmt glm::glm)

sightline_add_shader(sightline_renderer place shaders/place.vert)
sightline_add_shader(sightline_renderer place_clipped shaders/place.vert DEFINES CLIP_PLANES)
sightline_add_shader(sightline_renderer depth shaders/depth.frag)
sightline_add_shader(sightline_renderer id shaders/id.frag)
sightline_add_shader(sightline_renderer hash shaders/hash.frag)
sightline_add_shader(sightline_renderer glass shaders/glass.frag)
sightline_add_shader(sightline_renderer shade shaders/shade.comp)
sightline_add_shader(sightline_renderer shade_multisampled shaders/shade.comp DEFINES MULTISAMPLED)
sightline_add_shader(sightline_renderer spread_samples shaders/spread_samples.comp)
