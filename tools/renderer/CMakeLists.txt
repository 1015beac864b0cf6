find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
pkg_check_modules(SIGHTLINE_EPOXY REQUIRED IMPORTED_TARGET epoxy)

add_library(sightline_renderer STATIC
    # For either graphics API.
    camera.cpp
    device.cpp
    draw_batches.cpp
    draw_state.cpp
    frame.cpp
    frame_passes.cpp
    frame_reader.cpp
    host_culler.cpp
    lights.cpp
    needles.cpp
    renderer.cpp
    shader_code.cpp
    shader_inputs.cpp
    shadow_maps.cpp
    stage.cpp
    stage_tables.cpp
    # For OpenGL.
    opengl_backend.cpp
    opengl_device.cpp
    opengl_draws.cpp
    opengl_pipelines.cpp
    opengl_targets.cpp
    # For Vulkan.
    vulkan_backend.cpp
    vulkan_bindings.cpp
    vulkan_commands.cpp
    vulkan_device.cpp
    vulkan_memory.cpp
    vulkan_pipelines.cpp
    vulkan_records.cpp
    vulkan_targets.cpp)
sightline_configure(sightline_renderer)
target_include_directories(sightline_renderer PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(sightline_renderer
    PUBLIC sightline::core sightline::opengl sightline::vulkan PkgConfig::SIGHTLINE_EPOXY
           Vulkan::Vulkan
    PRIVATE fmt::fmt glm::glm)

# Builds a shader for Vulkan and both versions of OpenGL, as `Shader::<name>`. More arguments are
# macros.
macro(add_renderer_shader name file)
    sightline_add_shader(sightline_renderer ${name} shaders/${file} DEFINES ${ARGN})
    sightline_add_glsl(sightline_renderer ${name}_450 shaders/${file} VERSION 450 DEFINES ${ARGN})
    sightline_add_glsl(sightline_renderer ${name}_330 shaders/${file} VERSION 330
        DEFINES OPENGL_3_3 ${ARGN})
    string(APPEND names " X(${name})")
    foreach(header ${name}.spv.h ${name}_450.glsl.h ${name}_330.glsl.h)
        string(APPEND includes "#include <${header}>\n")
    endforeach()
endmacro()

set(names "")
set(includes "")
add_renderer_shader(place place.vert)
add_renderer_shader(place_clipped place.vert CLIP_PLANES)
add_renderer_shader(screen screen.vert)
add_renderer_shader(depth depth.frag)
add_renderer_shader(id id.frag)
add_renderer_shader(hash hash.frag)
add_renderer_shader(glass glass.frag)
add_renderer_shader(shade shade.frag)
add_renderer_shader(shade_multisampled shade.frag MULTISAMPLED)
add_renderer_shader(count_lights count_lights.frag)
add_renderer_shader(count_lights_multisampled count_lights.frag MULTISAMPLED)
add_renderer_shader(spread_samples spread_samples.frag)
add_renderer_shader(spread_samples_multisampled spread_samples.frag MULTISAMPLED)
file(GENERATE OUTPUT spirv/renderer_shader_names.h
    CONTENT "#define SIGHTLINE_RENDERER_SHADERS(X)${names}\n")
file(GENERATE OUTPUT spirv/renderer_shaders.h CONTENT "${includes}")
