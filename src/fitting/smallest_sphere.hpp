#pragma once

#include "fitting/frame.hpp"

namespace sightline {

/// The centre of the smallest sphere around the points, by pivoting on the farthest one as in
/// Gärtner, "Fast and Robust Smallest Enclosing Balls", 1999.
glm::dvec3 centre_of_smallest_sphere(PointSpan points) noexcept;

/// The first of the points that lie farthest from `centre`.
const glm::dvec3& farthest_from(PointSpan points, const glm::dvec3& centre) noexcept;

}  // namespace sightline
