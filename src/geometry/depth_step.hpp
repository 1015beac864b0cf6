#pragma once

#include <cmath>
#include <cstdint>

#include "geometry/view_setup.hpp"

namespace sightline {

/// How far apart two depths can be and still tie once they are stored. `bits` is 32 for floats, and
/// 0 if it is not known.
inline float find_depth_step(const TargetFacts& target, std::uint32_t bits) noexcept {
    constexpr std::uint32_t fewest_bits = 16;
    constexpr std::uint32_t float_bits = 32;
    // Direct3D lets each of two depths be rounded by 0.6 of a step.
    const float format_step =
        bits == float_bits ? 0.0F
                           : std::ldexp(1.25F, -static_cast<int>(bits == 0 ? fewest_bits : bits));
    return format_step + (target.depth_is_nearness() ? 0.0F : static_cast<float>(host_rounding));
}

}  // namespace sightline
