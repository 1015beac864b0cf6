#include "cpu/view_results.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <tuple>

#include "scene/level_choice.hpp"

namespace sightline {
namespace {

/// Rises with the distance along the view. It is 0 for bounds that are not finite.
double depth_of(const WorldBox& box, const FrameView& frame) {
    const glm::dvec3 centre = glm::make_vec3(box.centre.data()) - frame.screen.origin;
    const glm::dvec4 point = frame.setup.to_screen * glm::dvec4(centre, 1);
    const double depth = frame.setup.eye.w == 0 ? -point.z : point.w;
    return std::isfinite(depth) ? depth : 0;
}

}  // namespace

IdList IdBuffer::start(const SceneData& scene) {
    const std::size_t needed = scene.instances.size() + leaf_size;
    if (capacity_ < needed) {
        const std::size_t capacity = std::max(needed, capacity_ + capacity_ / 2);
        ids_.reset(new std::uint32_t[capacity]);
        capacity_ = capacity;
    }
    return {ids_.get(), 0};
}

IdList ViewResults::start(const SceneData& scene) {
    if (has_levels_) std::fill_n(levels_.begin(), count_, std::uint8_t{0});
    has_levels_ = false;
    count_ = 0;
    levels_.resize(scene.instances.size());
    return ids_.start(scene);
}

void ViewResults::finish(const IdList& list) noexcept {
    count_ = list.count;
}

void ViewResults::fill(const FrameView& frame, std::span<const LeafVisit> visits,
                       std::vector<SortEntry>& scratch) {
    const SceneData& scene = frame.scene;
    IdList list = start(scene);
    if (needs_only_ids(scene, frame.options)) {
        for (const LeafVisit& visit : visits) {
            if (visit.lanes != 0) append_lanes(scene, visit.leaf, visit.lanes, list);
        }
        return finish(list);
    }

    const ResultOrder order = frame.options.order;
    scratch.clear();
    scratch.reserve(scene.instances.capacity());
    for (const LeafVisit& visit : visits) {
        for_each_lane(visit.lanes, [&](std::uint32_t lane) {
            const InstanceRecord& instance =
                scene.instances[scene.hierarchy.lanes[visit.leaf].slots[lane]];
            const MeshRecord& mesh = scene.meshes[instance.mesh];
            SortEntry entry{0, static_cast<std::uint32_t>(scratch.size()), instance.id, 0};
            if (order != ResultOrder::stable || mesh.levels.size() > 1) {
                const WorldBox box = scene.world_box(instance);
                entry.key = depth_of(box, frame) * (order == ResultOrder::back_to_front ? -1 : 1);
                entry.level =
                    static_cast<std::uint8_t>(choose_level(mesh, box, frame.setup.levels));
            }
            scratch.push_back(entry);
        });
    }
    if (order != ResultOrder::stable) {
        std::sort(scratch.begin(), scratch.end(), [](const SortEntry& a, const SortEntry& b) {
            return std::tie(a.key, a.place) < std::tie(b.key, b.place);
        });
    }
    for (const SortEntry& entry : scratch) {
        levels_[list.count] = entry.level;
        list.ids[list.count++] = entry.id;
    }
    has_levels_ = true;
    finish(list);
}

}  // namespace sightline
