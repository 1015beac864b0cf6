#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "loader/model.hpp"

namespace sightline::tools {

struct WorldBounds {
    DVec3 min{};
    DVec3 max{};
};

/// The box of the vertices that the model draws, or none if there are none.
std::optional<WorldBounds> tight_bounds(const Model& model);

/// Over all instances. Points and lines count for nothing.
std::uint64_t triangle_count(const Model& model);

/// One turn around the box, from a little above, with all of it in a 60 degree view.
std::vector<Pose> orbit_tour(const WorldBounds& bounds);

}  // namespace sightline::tools
