#pragma once

#include <cstdint>
#include <span>

#include "loader/model.hpp"

/// Simple meshes that fill the cube from -0.5 to 0.5, with their faces turned outward.
namespace sightline::tools::shapes {

Geometry cube();

/// In the plane z = 0, facing +Z.
Geometry square();

/// `count` upright panes in that square, each `fill` of its share of the width.
Geometry panes(std::uint32_t count, float fill);

/// A roof whose ridge runs along X.
Geometry gable();

struct Ring {
    float radius = 0;
    float height = 0;
};

/// Joins rings about the Y axis, from the bottom up. A radius of 0 closes an end.
Geometry lathe(std::span<const Ring> profile, std::uint32_t sides);

Geometry sphere(std::uint32_t sides);

}  // namespace sightline::tools::shapes
