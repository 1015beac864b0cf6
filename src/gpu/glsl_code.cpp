// Apart from the SPIR-V, so that a static link takes only what its back end runs.

#include "gpu/pass_plan.hpp"

#include <passes.glsl.h>

namespace sightline::gpu {

const GlslCode& glsl_of(Shader shader) noexcept {
#define SIGHTLINE_CODE(name) GlslCode{#name, name##_glsl, name##_bindings},
    static constexpr std::array code{SIGHTLINE_PASSES(SIGHTLINE_CODE)};
    return code[static_cast<std::size_t>(shader)];
}

}  // namespace sightline::gpu
