#pragma once

#include <cstdint>
#include <span>

#include "fitting/convex_hull.hpp"

namespace sightline {

/// Searches for the axes of the box of least surface area, from some given frames and from about
/// `2 * quality` directions. After Barequet and Har-Peled, "Efficiently Approximating the
/// Minimum-Volume Bounding Box of a Point Set in Three Dimensions", 2001. A hull with no faces gets
/// the first of `starts`.
glm::dmat3 axes_of_minimum_box(const ConvexHull& hull, std::span<const glm::dmat3> starts,
                               std::uint32_t quality);

}  // namespace sightline
