#pragma once

#include <string>

#include "light_host.hpp"

// Plain geometry in doubles, which shares nothing with the library. Points are floats relative to
// the view's origin, as a host's shader has them.
namespace sightline::tests {

/// The point under a place in the viewport, in pixels, at a distance along the view's -Z.
Vec3 point_at(const View& view, double x, double y, double distance);

/// What the depth image holds for a point.
float stored_depth(const View& view, const Vec3& point);

/// Under the centre of every `step`th pixel of every `step`th row.
std::vector<Vec3> wall_points(const View& view, double distance, std::uint32_t step);

/// Likewise, on the level plane at this height, where it is in view.
std::vector<Vec3> floor_points(const View& view, double height, std::uint32_t step);

/// Tries this many for each light: inside it, and just inside its surface. Keeps those in view.
std::vector<Vec3> lit_points(const View& view, std::span<const Light> lights, int tries,
                             std::uint32_t seed = 1);

struct Verdict {
    /// Of the first list that loses a light, does not ascend, or has one of another layer.
    std::string fault;
    std::size_t listed = 0;
    std::size_t reaching = 0;
};

Verdict judge(const View& view, std::span<const Light> lights, std::span<const Vec3> points,
              std::span<const Found> found);

struct World {
    View view;
    LightGridDesc grid;
    std::vector<Light> lights;
};

/// Any kind of view, grid and light, at any scale and distance from zero.
World random_world(std::uint32_t seed);

/// Half of them spots that face roughly down, from 1 to 8 above a square of floor about zero.
std::vector<Light> scattered_lights(std::uint32_t count, double side, float range);

}  // namespace sightline::tests
