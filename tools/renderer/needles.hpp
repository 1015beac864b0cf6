#pragma once

#include "loader/model.hpp"

namespace sightline::tools {

/// Collapses each triangle whose corners lie on one line, to within the rounding of its floats, so
/// that it draws nothing. Snapping can make such a triangle cover a sample, and having no plane it
/// has no depth: lavapipe gives it one that can be metres off, and so shows it through walls.
void collapse_needles(Geometry& geometry);

}  // namespace sightline::tools
