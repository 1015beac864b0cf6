#pragma once

#include <cmath>
#include <cstdint>

#include "geometry/planes.hpp"
#include "geometry/view_setup.hpp"
#include "scene/scene_data.hpp"

namespace sightline {

/// The level of detail that a view draws: the coarsest whose error, at the nearest point of the
/// instance's box, projects to at most `level_error_pixels`. A caster behind the eye counts as if
/// it were as far before it. The shaders follow the same rule.
inline std::uint32_t choose_level(const MeshRecord& mesh, const WorldBox& box,
                                  const LevelRule& rule) noexcept {
    if (mesh.levels.size() == 1 || !box.trusted) return 0;
    const double nearest_w =
        std::abs(signed_distance(rule.w_row, to_dvec3(box.centre) - rule.origin)) -
        projected_radius(glm::dvec3(rule.w_row), box.half_axes);
    const double allowed = nearest_w * rule.error_per_w;
    std::uint32_t level = 0;
    while (level + 1 < mesh.levels.size() && mesh.levels[level + 1].error * box.scale <= allowed) {
        ++level;
    }
    return level;
}

}  // namespace sightline
