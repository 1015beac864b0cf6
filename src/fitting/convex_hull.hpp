#pragma once

#include <array>
#include <cstddef>
#include <glm/vec2.hpp>
#include <vector>

#include "fitting/frame.hpp"

namespace sightline {

/// A solid, or for flat points a polygon. Collinear points give vertices and no faces.
struct ConvexHull {
    std::vector<glm::dvec3> vertices;
    std::vector<std::array<glm::dvec3, 3>> faces;
};

/// `principal` is the points' box along their principal axes, the thinnest first.
ConvexHull convex_hull(PointSpan points, const FramedBox& principal);

/// The corners of the points' shadow on the plane of the frame's last two axes, in that plane's
/// coordinates and anticlockwise.
std::vector<glm::dvec2> outline(PointSpan points, const glm::dmat3& frame);

}  // namespace sightline
