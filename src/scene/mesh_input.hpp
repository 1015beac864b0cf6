#pragma once

#include <span>

#include "scene/scene_data.hpp"

// Reads meshes as hosts hold them. Each function throws `Error` for input that makes no sense.

namespace sightline {

/// As a triangle list over the vertices that it uses, in time and memory that follow those.
LevelRecord copy_level(const Level& level, std::size_t number);

/// `bounds` if it holds the levels' triangles, and otherwise a box that holds both. Without
/// `bounds`, it is not finite if a vertex is not.
OrientedBox bound_levels(const Bounds& bounds, std::span<const LevelRecord> levels);

}  // namespace sightline
