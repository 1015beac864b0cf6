// The control points are those of Martin Newell's teapot (University of Utah, 1975), with the
// bottom that was added later. The rest of its 32 bicubic patches follow from them by symmetry.

#include "teapots.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "loader/measure.hpp"
#include "loader/primitives.hpp"

namespace sightline::bench {
namespace {

using Curve = std::array<glm::dvec3, 4>;
using Patch = std::array<Curve, 4>;

struct Ring {
    double radius;
    double height;
};

/// A section of the handle or the spout, from one side of it to the other.
struct Section {
    double from_x;
    double from_height;
    double to_x;
    double to_height;
    double bulge;
};

// In each list, a patch takes four rows, and shares its last with the next patch.
constexpr std::array<Ring, 13> pot{{{1.4, 2.4},
                                    {1.3375, 2.53125},
                                    {1.4375, 2.53125},
                                    {1.5, 2.4},
                                    {1.75, 1.875},
                                    {2, 1.35},
                                    {2, 0.9},
                                    {2, 0.45},
                                    {1.5, 0.225},
                                    {1.5, 0.15},
                                    {1.5, 0.075},
                                    {1.425, 0},
                                    {0, 0}}};
constexpr std::array<Ring, 7> lid{
    {{0, 3.15}, {0.8, 3.15}, {0, 2.85}, {0.2, 2.7}, {0.4, 2.55}, {1.3, 2.55}, {1.3, 2.4}}};
constexpr std::array<Section, 7> handle{{{-1.6, 2.025, -1.5, 2.25, 0.3},
                                         {-2.3, 2.025, -2.5, 2.25, 0.3},
                                         {-2.7, 2.025, -3, 2.25, 0.3},
                                         {-2.7, 1.8, -3, 1.8, 0.3},
                                         {-2.7, 1.575, -3, 1.35, 0.3},
                                         {-2.5, 1.125, -2.65, 0.9375, 0.3},
                                         {-2, 0.9, -1.9, 0.6, 0.3}}};
constexpr std::array<Section, 7> spout{{{1.7, 1.425, 1.7, 0.6, 0.66},
                                        {2.6, 1.425, 3.1, 0.825, 0.66},
                                        {2.3, 2.1, 2.4, 2.025, 0.25},
                                        {2.7, 2.4, 3.3, 2.4, 0.25},
                                        {2.8, 2.475, 3.525, 2.49375, 0.25},
                                        {2.9, 2.475, 3.45, 2.5125, 0.15},
                                        {2.8, 2.4, 3.2, 2.4, 0.15}}};

Curve quarter_of(const Ring& ring, int quarter) {
    constexpr double tangent = 0.56;
    const auto [r, y] = ring;
    Curve curve{{{r, y, 0}, {r, y, tangent * r}, {tangent * r, y, r}, {0, y, r}}};
    for (glm::dvec3& point : curve) {
        for (int turn = 0; turn < quarter; ++turn) point = {-point.z, point.y, point.x};
    }
    return curve;
}

Curve half_of(const Section& section, int half) {
    const glm::dvec3 from(section.from_x, section.from_height, 0);
    const glm::dvec3 to(section.to_x, section.to_height, 0);
    const glm::dvec3 out(0, 0, section.bulge);
    return half == 0 ? Curve{from, from + out, to + out, to}
                     : Curve{to, to - out, from - out, from};
}

glm::dvec3 point_on(const Curve& curve, double t) {
    const double s = 1 - t;
    return s * s * s * curve[0] + 3 * s * s * t * curve[1] + 3 * s * t * t * curve[2] +
           t * t * t * curve[3];
}

class Tessellator {
public:
    template <typename Row, std::size_t count>
    void add(const std::array<Row, count>& rows, int sides, Curve (*curve_of)(const Row&, int)) {
        for (std::size_t first = 0; first + 3 < count; first += 3) {
            for (int side = 0; side < sides; ++side) {
                add({curve_of(rows[first], side), curve_of(rows[first + 1], side),
                     curve_of(rows[first + 2], side), curve_of(rows[first + 3], side)});
            }
        }
    }

    [[nodiscard]] tools::Geometry geometry() const {
        return tools::make_geometry(tools::PrimitiveMode::triangles, positions_, indices_);
    }

private:
    static constexpr std::uint32_t steps = 10;

    void add(const Patch& patch) {
        for (std::uint32_t row = 0; row <= steps; ++row) {
            for (std::uint32_t column = 0; column <= steps; ++column) {
                Curve down;
                for (std::size_t at = 0; at < down.size(); ++at) {
                    down[at] = point_on(patch[at], static_cast<double>(column) / steps);
                }
                const glm::vec3 point = point_on(down, static_cast<double>(row) / steps);
                const auto here = static_cast<std::uint32_t>(positions_.size());
                positions_.push_back({point.x, point.y, point.z});
                if (row == 0 || column == 0) continue;
                const std::uint32_t above = here - steps - 1;
                add_triangle({above - 1, above, here});
                add_triangle({above - 1, here, here - 1});
            }
        }
    }

    /// Leaves out those that collapse at the poles.
    void add_triangle(const std::array<std::uint32_t, 3>& corners) {
        const auto on_axis = [&](std::uint32_t corner) {
            return positions_[corner][0] == 0 && positions_[corner][2] == 0;
        };
        if (std::ranges::count_if(corners, on_axis) < 2) {
            indices_.insert(indices_.end(), corners.begin(), corners.end());
        }
    }

    std::vector<Vec3> positions_;
    std::vector<std::uint32_t> indices_;
};

}  // namespace

tools::Geometry teapot() {
    Tessellator tessellator;
    tessellator.add(pot, 4, quarter_of);
    tessellator.add(lid, 4, quarter_of);
    tessellator.add(handle, 2, half_of);
    tessellator.add(spout, 2, half_of);
    return tessellator.geometry();
}

tools::Model grid_of(const tools::Geometry& geometry, const std::array<int, 3>& counts,
                     double gap) {
    // One can see into a teapot, past the lid and down the spout.
    tools::Model model{.geometries = {geometry}, .materials = {{.two_sided = true}}};
    const Box box = geometry.bounds;
    for (int index = 0; index < counts[0] * counts[1] * counts[2]; ++index) {
        DVec3 position;
        for (int axis = 0, rest = index; axis < 3; rest /= counts[axis++]) {
            const double pitch = (box.max[axis] - box.min[axis]) * (1 + gap);
            position[axis] = (rest % counts[axis] - (counts[axis] - 1) / 2.0) * pitch -
                             (box.min[axis] + box.max[axis]) / 2;
        }
        model.instances.push_back({.transform = {.position = position}});
    }
    return model;
}

std::vector<tools::Pose> orbit_of(const tools::Model& grid, double elevation) {
    const DVec3 corner = tools::tight_bounds(grid).value_or(tools::WorldBounds{}).max;
    const double radius = 1.25 * std::hypot(corner[0], corner[1], corner[2]);
    const double level = radius * std::cos(glm::radians(elevation));
    std::vector<tools::Pose> poses;
    for (int degrees = 0; degrees < 360; ++degrees) {
        const double turn = glm::radians(static_cast<double>(degrees));
        poses.push_back({.eye = {level * std::sin(turn), radius * std::sin(glm::radians(elevation)),
                                 level * std::cos(turn)}});
    }
    return poses;
}

}  // namespace sightline::bench
