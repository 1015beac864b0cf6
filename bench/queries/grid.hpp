#pragma once

#include <array>
#include <vector>

#include "loader/model.hpp"

namespace sightline::bench {

/// Copies in a grid about zero. Neighbours' boxes are `gap` of their own sizes apart, so 0 makes
/// them touch.
tools::Model grid_of(const tools::Geometry& geometry, const std::array<int, 3>& counts, double gap);

/// One turn about the grid in steps of a degree, from `elevation` degrees above its middle. Nearly
/// all of it is in a 16:9 view of 60 degrees.
std::vector<tools::Pose> orbit_of(const tools::Model& grid, double elevation);

}  // namespace sightline::bench
