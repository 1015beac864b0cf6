#pragma once

#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <array>

#include "sightline/geometry.hpp"

namespace sightline::tools {

/// Three basis columns and a translation. Hierarchies are multiplied out in doubles.
using Affine = glm::dmat4x3;

inline Affine compose(const Affine& parent, const Affine& child) {
    return parent * glm::dmat4(child);
}

/// Scales, then rotates by the quaternion (x, y, z, w), then translates.
Affine make_affine(const DVec3& translation, const std::array<double, 4>& rotation,
                   const DVec3& scale);

/// Refuses a matrix that is not finite.
Transform to_transform(const Affine& matrix);

}  // namespace sightline::tools
