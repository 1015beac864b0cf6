#pragma once

#include <cmath>
#include <cstdint>

#include "geometry/view_setup.hpp"
#include "scene/scene_data.hpp"

namespace sightline {

/// The level of detail that a view draws: the coarsest whose error, at the nearest point of the
/// instance's box, projects to at most `level_error_pixels`. The shaders follow the same rule.
inline std::uint32_t choose_level(const MeshRecord& mesh, const WorldBox& box, const View& view,
                                  const ViewSetup& setup) noexcept {
    if (mesh.levels.size() == 1 || !box.trusted) return 0;
    const glm::dmat4& matrix = setup.to_screen;
    double nearest_w = matrix[3].w;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3& half = box.half_axes[axis];
        nearest_w +=
            matrix[axis].w * (box.centre[axis] - view.origin[axis]) -
            std::abs(matrix[0].w * half[0] + matrix[1].w * half[1] + matrix[2].w * half[2]);
    }
    const double allowed = nearest_w * view.level_error_pixels / setup.pixels_per_unit;
    std::uint32_t level = 0;
    while (level + 1 < mesh.levels.size() && mesh.levels[level + 1].error * box.scale <= allowed) {
        ++level;
    }
    return level;
}

}  // namespace sightline
