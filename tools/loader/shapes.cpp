#include "loader/shapes.hpp"

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "loader/primitives.hpp"

namespace sightline::tools::shapes {
namespace {

using Indices = std::vector<std::uint32_t>;

constexpr float half = 0.5F;
constexpr float pi = std::numbers::pi_v<float>;

void add_quad(Indices& indices, const std::array<std::uint32_t, 4>& corners) {
    const auto [a, b, c, d] = corners;
    indices.insert(indices.end(), {a, b, c, a, c, d});
}

}  // namespace

Geometry cube() {
    std::array<Vec3, 8> corners{};
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            corners[corner][axis] = (corner >> axis & 1) != 0 ? half : -half;
        }
    }
    constexpr std::array<std::array<std::uint32_t, 4>, 6> faces{
        {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
    Indices indices;
    for (const auto& face : faces) add_quad(indices, face);
    return make_geometry(PrimitiveMode::triangles, corners, std::move(indices));
}

Geometry square() {
    return panes(1, 1);
}

Geometry panes(std::uint32_t count, float fill) {
    const float share = 1 / static_cast<float>(count);
    std::vector<Vec3> positions;
    Indices indices;
    for (std::uint32_t pane = 0; pane < count; ++pane) {
        const float left = (static_cast<float>(pane) + (1 - fill) / 2) * share - half;
        const float right = left + fill * share;
        positions.insert(positions.end(),
                         {{left, -half, 0}, {right, -half, 0}, {right, half, 0}, {left, half, 0}});
        add_quad(indices, {4 * pane, 4 * pane + 1, 4 * pane + 2, 4 * pane + 3});
    }
    return make_geometry(PrimitiveMode::triangles, positions, std::move(indices));
}

Geometry gable() {
    constexpr std::array<Vec3, 6> corners{{{-half, -half, -half},
                                           {half, -half, -half},
                                           {half, -half, half},
                                           {-half, -half, half},
                                           {-half, half, 0},
                                           {half, half, 0}}};
    Indices indices{0, 3, 4, 2, 1, 5};
    add_quad(indices, {0, 1, 2, 3});
    add_quad(indices, {3, 2, 5, 4});
    add_quad(indices, {1, 0, 4, 5});
    return make_geometry(PrimitiveMode::triangles, corners, std::move(indices));
}

Geometry lathe(std::span<const Ring> profile, std::uint32_t sides) {
    std::vector<Vec3> positions;
    Indices indices;
    for (std::uint32_t ring = 0; ring < profile.size(); ++ring) {
        const auto [radius, height] = profile[ring];
        for (std::uint32_t side = 0; side < sides; ++side) {
            const float angle = 2 * pi * static_cast<float>(side) / static_cast<float>(sides);
            positions.push_back({radius * std::sin(angle), height, radius * std::cos(angle)});
            if (ring == 0) continue;
            const std::uint32_t here = ring * sides + side;
            const std::uint32_t next = ring * sides + (side + 1) % sides;
            if (profile[ring - 1].radius > 0) {
                indices.insert(indices.end(), {here - sides, next - sides, next});
            }
            if (radius > 0) indices.insert(indices.end(), {here - sides, next, here});
        }
    }
    return make_geometry(PrimitiveMode::triangles, positions, std::move(indices));
}

Geometry sphere(std::uint32_t sides) {
    const std::uint32_t bands = (sides + 1) / 2;
    std::vector<Ring> profile{{0, -half}};
    for (std::uint32_t ring = 1; ring < bands; ++ring) {
        const float angle = pi * static_cast<float>(ring) / static_cast<float>(bands);
        profile.push_back({half * std::sin(angle), -half * std::cos(angle)});
    }
    profile.push_back({0, half});
    return lathe(profile, sides);
}

}  // namespace sightline::tools::shapes
