#pragma once

#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

#include "geometry/conversions.hpp"

namespace sightline {

/// How far an oriented box reaches from its centre along a unit direction.
inline double projected_radius(const glm::dvec3& direction,
                               const std::array<Vec3, 3>& half_axes) noexcept {
    return std::abs(glm::dot(direction, to_dvec3(half_axes[0]))) +
           std::abs(glm::dot(direction, to_dvec3(half_axes[1]))) +
           std::abs(glm::dot(direction, to_dvec3(half_axes[2])));
}

inline std::array<glm::dvec3, 8> corners_of(const glm::dvec3& centre,
                                            const std::array<Vec3, 3>& half_axes) noexcept {
    std::array<glm::dvec3, 8> corners;
    for (int corner = 0; corner < 8; ++corner) {
        corners[corner] = centre;
        for (int axis = 0; axis < 3; ++axis) {
            corners[corner] += to_dvec3(half_axes[axis]) * ((corner >> axis & 1) != 0 ? 1.0 : -1.0);
        }
    }
    return corners;
}

inline double signed_distance(const glm::dvec4& plane, const glm::dvec3& point) noexcept {
    return glm::dot(glm::dvec3(plane), point) + plane.w;
}

/// The signed distance of the corner of an oriented box that lies deepest inside the plane.
inline double farthest_along(const glm::dvec4& plane, const glm::dvec3& centre,
                             const std::array<Vec3, 3>& half_axes) noexcept {
    return signed_distance(plane, centre) + projected_radius(glm::dvec3(plane), half_axes);
}

}  // namespace sightline
