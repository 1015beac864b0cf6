#pragma once

#include <cstdint>
#include <limits>
#include <numbers>

#include "sightline/geometry.hpp"

namespace sightline {

/// What a light reaches. Its colour and falloff stay with the host, under the same index.
struct Light {
    DVec3 position{};  ///< World units, at any distance from zero.
    /// A light with no range, such as the sun, is listed for every pixel.
    float range = std::numeric_limits<float>::infinity();
    Vec3 direction{0, 0, -1};  ///< Of a spot light. Of any length but 0.
    /// In radians, from 0 to pi, which is a point light.
    float half_angle = std::numbers::pi_v<float>;
    std::uint32_t layers = ~0U;  ///< Listed in the views that share a bit with it.
};

}  // namespace sightline
