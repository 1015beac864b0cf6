#pragma once

#include <cstdint>
#include <optional>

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

}  // namespace sightline::tools
