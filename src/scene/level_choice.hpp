#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/gtc/type_ptr.hpp>

#include "geometry/planes.hpp"
#include "geometry/view_setup.hpp"
#include "scene/scene_data.hpp"
#include "scene/world_box.hpp"

namespace sightline {

/// The level of detail that a view draws: the pinned one, or else the coarsest whose error, at the
/// nearest point of the instance's box, projects to at most `level_error_pixels`. A caster behind
/// the eye counts as if it were as far before it. The shaders follow the same rule.
inline std::uint32_t choose_level(const SceneData& scene, const InstanceRecord& instance,
                                  const LevelRule& rule) noexcept {
    const std::vector<LevelRecord>& levels = scene.meshes[instance.mesh].levels;
    const auto last = static_cast<std::uint32_t>(levels.size() - 1);
    if (last == 0) return 0;
    if (const std::uint32_t pinned = scene.detail_of(instance).level; pinned != no_level) {
        return std::min(pinned, last);
    }
    const WorldBox box = scene.world_box(instance);
    if (!box.trusted) return 0;
    const double nearest_w =
        std::abs(signed_distance(rule.w_row, to_dvec3(box.centre) - rule.origin)) -
        projected_radius(glm::dvec3(rule.w_row), box.half_axes);
    const double allowed = nearest_w * rule.error_per_w;
    std::uint32_t level = 0;
    while (level < last && levels[level + 1].error * box.scale <= allowed) ++level;
    return level;
}

/// What an instance's range of distances makes of it in a view. Only a solid one may occlude.
enum class Presence : std::uint8_t { absent, fading, solid };

inline Presence presence_of(const SceneData& scene, const InstanceRecord& instance,
                            const LevelRule& rule) noexcept {
    const DetailRecord& detail = scene.detail_of(instance);
    if (!detail.ranged) return Presence::solid;
    const DistanceRange& range = detail.distances;
    const Transform& transform = instance.transform();
    const double distance =
        glm::length(glm::dmat3(glm::make_mat3(transform.basis.data())) * to_dvec3(range.anchor) +
                    (to_dvec3(transform.position) - rule.origin - rule.eye));
    if (distance >= double{range.from} + range.fade_in &&
        distance < double{range.to} - range.fade_out) {
        return Presence::solid;
    }
    const bool in_range = distance >= range.from && distance < range.to;
    return in_range || !place_box(scene.local_box(instance), instance).trusted ? Presence::fading
                                                                               : Presence::absent;
}

}  // namespace sightline
