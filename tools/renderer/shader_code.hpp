#pragma once

#include <cstdint>
#include <span>

#include <renderer_shader_names.h>

namespace sightline::tools {

/// CMakeLists.txt lists them.
enum class Shader : std::uint8_t {
#define SIGHTLINE_NAME(name) name,
    SIGHTLINE_RENDERER_SHADERS(SIGHTLINE_NAME)
#undef SIGHTLINE_NAME
};

/// One source, as each API takes it. The GLSL comes in pieces, without its version line.
struct ShaderCode {
    std::span<const std::uint32_t> spirv;
    std::span<const char* const> glsl_450;
    std::span<const char* const> glsl_330;  ///< It has no storage buffers.
};

ShaderCode code_of(Shader shader);

/// The shaders' binding numbers.
enum class Binding : std::uint8_t {
    // Uniform buffers.
    view,
    frame,
    // Storage buffers.
    seen_bits,
    light_grid,
    // Textures.
    instances,
    lights,
    shadow_atlas,
    ids,
    see_through,
    depths,
};

/// The vertex shader's locations, and the vertex buffers behind them.
inline constexpr std::uint32_t position_binding = 0;
inline constexpr std::uint32_t id_binding = 1;

}  // namespace sightline::tools
