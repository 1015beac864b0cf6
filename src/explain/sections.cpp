#include "sightline/sections.hpp"

#include <algorithm>

#include "explain/scene_access.hpp"
#include "explain/surface.hpp"
#include "scene/world_box.hpp"

namespace sightline {
namespace {

/// The GPU cullers pack boxes, which widens them by far less than this share of their size.
constexpr double share_of_size_in_doubt = 0.02;

/// The planes in the world, moved out by the rounding of a host's clip distances.
Volume volume_of(const Sections& sections) {
    if (!std::isfinite(sections.farthest) || sections.farthest < 0) {
        throw Error(ErrorCode::invalid_argument, "farthest must be finite, and 0 or more");
    }
    Volume volume =
        clip_volume(value_or_throw(set_up_view({.viewport = {}, .clip_planes = sections.planes})));
    for (std::uint32_t index = 0; index < volume.count; ++index) {
        volume.planes[index].w += 4 * host_rounding * sections.farthest;
    }
    return volume;
}

class CutAwayFinder {
public:
    CutAwayFinder(const SceneData& scene, const Sections& sections)
        : scene_(scene), volume_(volume_of(sections)), farthest_(sections.farthest) {}

    void search(Child child) {
        const Group& group = scene_.hierarchy.group(child);
        if (group.count == 0 || group.summary.any_layers == 0) return;
        if (planes_in_doubt(box_of(group)).count == 0) return;
        if (!child.is_leaf()) {
            const Node& node = scene_.hierarchy.nodes[child.index()];
            for (std::uint32_t lane = 0; lane < node.count; ++lane) search(node.children[lane]);
            return;
        }
        for (const std::uint32_t slot : scene_.leaf_slots(child.index())) {
            const InstanceRecord& instance = scene_.instances[slot];
            if (instance.flags.hidden) continue;
            const Volume crossed = planes_in_doubt(place_box(scene_.local_box(instance), instance));
            if (surface_is_outside(scene_, instance, glm::dvec3(0), crossed)) {
                found.push_back({slot, instance.generation});
            }
        }
    }

    std::vector<InstanceHandle> found;

private:
    /// None if the box is inside all planes, or so far beyond one that every culler drops it.
    [[nodiscard]] Volume planes_in_doubt(const WorldBox& box) const {
        const glm::dvec3 centre = to_dvec3(box.centre);
        const Vec3 half = half_of_aligned_box({.half_axes = box.half_axes});
        const double doubt = share_of_size_in_doubt * (half[0] + half[1] + half[2]) +
                             4 * box.slack + 16 * host_rounding * farthest_;
        const bool surely_dropped =
            std::ranges::any_of(volume_.all(), [&](const glm::dvec4& plane) {
                return farthest_along(plane, centre, box.half_axes) < -doubt;
            });
        return surely_dropped ? Volume{} : volume_.crossing(centre, box.half_axes, 2 * box.slack);
    }

    const SceneData& scene_;
    Volume volume_;
    double farthest_;
};

}  // namespace

Result<std::vector<InstanceHandle>> find_cut_away(const Scene& scene,
                                                  const Sections& sections) noexcept {
    return guarded([&]() -> Result<std::vector<InstanceHandle>> {
        const SceneData& data = committed_data(scene);
        CutAwayFinder finder(data, sections);
        if (data.hierarchy.root != no_index) finder.search(Child::node(data.hierarchy.root));
        return std::move(finder.found);
    });
}

Result<bool> is_cut_away(const Primitives& primitives, const Transform& transform,
                         const Sections& sections) noexcept {
    return guarded([&]() -> Result<bool> {
        if (primitives.corners < 1 || primitives.corners > 3 ||
            primitives.indices.size() % primitives.corners != 0) {
            return make_error(ErrorCode::invalid_argument,
                              "%zu indices are not whole primitives of %u corners, from 1 to 3",
                              primitives.indices.size(), primitives.corners);
        }
        const Placing placing(transform, glm::dvec3(0));
        glm::dvec3 farthest_vertex(0);
        for (const std::uint32_t index : primitives.indices) {
            if (index >= primitives.positions.size()) {
                return make_error(ErrorCode::invalid_argument, "index %u is past the %zu positions",
                                  index, primitives.positions.size());
            }
            farthest_vertex =
                glm::max(farthest_vertex, glm::abs(to_dvec3(primitives.positions[index])));
        }
        InstanceRecord instance;
        instance.place = {.still = transform};
        const float slack = place_box({.centre = to_floats(farthest_vertex)}, instance).slack;
        Volume volume = volume_of(sections);
        for (std::uint32_t index = 0; index < volume.count; ++index) {
            volume.planes[index].w += 2.0 * slack;
        }
        return volume.count > 0 && !any_primitive(primitives, placing, [&](Polygon& primitive) {
                   return primitive.clip(volume);
               });
    });
}

}  // namespace sightline
