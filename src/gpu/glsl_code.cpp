// Apart from the SPIR-V, so that a static link takes only what its back end runs.

#include "gpu/pass_plan.hpp"

#include <passes.glsl.h>

namespace sightline::gpu {

std::span<const GlslCode> all_glsl() noexcept {
#define SIGHTLINE_CODE(name) GlslCode{#name, name##_glsl, name##_bindings},
    static constexpr std::array code{SIGHTLINE_PASSES(SIGHTLINE_CODE)};
    return code;
}

}  // namespace sightline::gpu
