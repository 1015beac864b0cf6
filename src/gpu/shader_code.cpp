#include <cstdint>

#include "gpu/pass_plan.hpp"

#include <passes.spv.h>

namespace sightline::gpu {

std::span<const std::uint32_t> spirv_of(Shader shader) noexcept {
#define SIGHTLINE_CODE(name) std::span<const std::uint32_t>(name##_spv),
    static constexpr std::array code{SIGHTLINE_PASSES(SIGHTLINE_CODE)};
    return code[static_cast<std::size_t>(shader)];
}

}  // namespace sightline::gpu
