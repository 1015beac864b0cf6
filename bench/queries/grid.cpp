#include "grid.hpp"

#include <cmath>
#include <glm/trigonometric.hpp>

#include "loader/measure.hpp"

namespace sightline::bench {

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
