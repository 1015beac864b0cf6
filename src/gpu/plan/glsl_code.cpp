// Apart from the SPIR-V, since only a build with OpenGL has the translator.

#include <array>

#include "gpu/plan/programs.hpp"

#include <passes.glsl.h>

namespace sightline::gpu {

std::span<const char* const> glsl_of(Shader shader) noexcept {
#define SIGHTLINE_CODE(name) std::span<const char* const>(name##_glsl),
    static constexpr std::array code{SIGHTLINE_PASSES(SIGHTLINE_CODE)};
    return code[static_cast<std::size_t>(shader)];
}

}  // namespace sightline::gpu
