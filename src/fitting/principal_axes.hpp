#pragma once

#include "fitting/convex_hull.hpp"
#include "fitting/frame.hpp"

// Eigenvectors of a covariance, as columns, from the least spread to the most. After Gottschalk,
// Lin and Manocha, "OBBTree: A Hierarchical Structure for Rapid Interference Detection", 1996.

namespace sightline {

glm::dmat3 axes_of_points(PointSpan points);

/// Of mass spread evenly over the hull's faces, or over its vertices if it has no area.
glm::dmat3 axes_of_surface(const ConvexHull& hull);

}  // namespace sightline
