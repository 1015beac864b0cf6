#pragma once

#include <cstdint>
#include <optional>

namespace sightline::tools {

enum class Axis : std::uint8_t { x, y, z, minus_x, minus_y, minus_z };

/// Replaces what a file says about its stored coordinates, or says what it cannot.
struct SpaceOverrides {
    std::optional<Axis> up;
    std::optional<double> metres_per_unit;
};

}  // namespace sightline::tools
