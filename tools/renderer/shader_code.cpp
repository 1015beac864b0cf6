#include "renderer/shader_code.hpp"

#include <array>

#include <renderer_shaders.h>

namespace sightline::tools {

ShaderCode code_of(Shader shader) {
#define SIGHTLINE_CODE(name) ShaderCode{name##_spv, name##_450_glsl, name##_330_glsl},
    static const std::array all{SIGHTLINE_RENDERER_SHADERS(SIGHTLINE_CODE)};
#undef SIGHTLINE_CODE
    return all.at(static_cast<std::size_t>(shader));
}

}  // namespace sightline::tools
