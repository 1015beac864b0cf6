#pragma once

#include <array>
#include <glm/vec3.hpp>

#include "sightline/geometry.hpp"

namespace sightline {

template <typename Scalar>
glm::dvec3 to_dvec3(const std::array<Scalar, 3>& vector) noexcept {
    return {vector[0], vector[1], vector[2]};
}

inline Vec3 to_floats(const glm::dvec3& vector) noexcept {
    return {static_cast<float>(vector.x), static_cast<float>(vector.y),
            static_cast<float>(vector.z)};
}

/// Exact but for the rounding of a float.
inline OrientedBox to_oriented(const Box& box) noexcept {
    const Vec3 half = to_floats((to_dvec3(box.max) - to_dvec3(box.min)) * 0.5);
    return {to_floats((to_dvec3(box.min) + to_dvec3(box.max)) * 0.5),
            {{{half[0], 0, 0}, {0, half[1], 0}, {0, 0, half[2]}}}};
}

}  // namespace sightline
