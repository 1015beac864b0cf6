#include "cpu/view_results.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <tuple>

#include "frustum/id_order.hpp"
#include "scene/level_choice.hpp"
#include "scene/world_box.hpp"
#include "support/prefetch.hpp"
#include "support/radix_sort.hpp"

namespace sightline {
namespace {

using SortEntry = ViewResults::SortEntry;

/// Rises with the distance along the view. It is that of 0 for bounds that are not finite.
std::uint32_t depth_key(const WorldBox& box, const FrameView& frame) {
    const glm::dvec3 centre = glm::make_vec3(box.centre.data()) - frame.frustum.origin;
    const glm::dvec4 point = frame.setup.to_screen * glm::dvec4(centre, 1);
    const double depth = frame.setup.eye.w == 0 ? -point.z : point.w;
    const double size = std::isfinite(depth) ? std::min(std::abs(depth), 1e38) : 0;
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(size));
    constexpr std::uint32_t zero = 1U << 31;
    return depth < 0 ? zero - bits : zero + bits;
}

SortEntry entry_of(const FrameView& frame, std::uint32_t slot) {
    const SceneData& scene = frame.scene;
    const InstanceRecord& instance = scene.instances[slot];
    const auto level = static_cast<std::uint8_t>(choose_level(scene, instance, frame.setup.levels));
    const ResultOrder order = frame.options.order;
    if (order == ResultOrder::stable || order == ResultOrder::by_id) {
        return {instance.id, instance.id, slot, level};
    }
    const std::uint32_t depth = depth_key(place_box(scene.local_box(instance), instance), frame);
    return {order == ResultOrder::front_to_back ? depth : ~depth, instance.id, slot, level};
}

/// `entries` has the capacity for twice its size.
void sort_entries(std::vector<SortEntry>& entries) {
    const std::size_t count = entries.size();
    if (count == 0) return;
    entries.resize(2 * count);
    radix_sort_fully(
        std::span(entries).first(count), &entries[count],
        [](const SortEntry& entry) { return entry.key; },
        [](const SortEntry& a, const SortEntry& b) {
            return std::tie(a.id, a.slot) < std::tie(b.id, b.slot);
        });
    entries.resize(count);
}

}  // namespace

IdList IdBuffer::start(const SceneData& scene) {
    const std::size_t needed = room_to_sort(scene.instances.capacity());
    if (capacity_ < needed) {
        ids_.reset(new std::uint32_t[needed]);
        capacity_ = needed;
    }
    return {ids_.get(), 0};
}

IdList ViewResults::start(const SceneData& scene) {
    if (has_levels_) std::fill_n(levels_.begin(), count_, std::uint8_t{0});
    has_levels_ = false;
    count_ = 0;
    levels_.reserve(scene.instances.capacity());
    return ids_.start(scene);
}

void put_in_order(const SceneData& scene, const IdList& list, ResultOrder order) noexcept {
    if (order == ResultOrder::stable) {
        scene.hold_order();
    } else {
        sort_ids(list);
    }
}

void ViewResults::finish(const SceneData& scene, const IdList& list, ResultOrder order) noexcept {
    put_in_order(scene, list, order);
    count_ = list.count;
    if (levels_.size() < count_) levels_.resize(count_);
}

void ViewResults::fill(const FrameView& frame, std::span<const LeafVisit> visits,
                       std::vector<SortEntry>& scratch) {
    const SceneData& scene = frame.scene;
    IdList list = start(scene);
    if (needs_only_ids(scene, frame.options)) {
        for (const LeafVisit& visit : visits) {
            if (visit.lanes != 0) append_lanes(scene, visit.leaf, visit.lanes, list);
        }
        return finish(scene, list, frame.options.order);
    }

    scratch.clear();
    scratch.reserve(2 * scene.instances.capacity());
    for (const LeafVisit& visit : visits) {
        const LeafWords& slots = scene.hierarchy.lanes[visit.leaf].slots;
        for_each_lane(visit.lanes,
                      [&](std::uint32_t lane) { scratch.push_back({.slot = slots[lane]}); });
    }
    constexpr std::size_t lookahead = 12;
    for (std::size_t index = 0; index < scratch.size(); ++index) {
        if (index + lookahead < scratch.size()) {
            prefetch(scene.instances[scratch[index + lookahead].slot]);
        }
        scratch[index] = entry_of(frame, scratch[index].slot);
    }
    if (frame.options.order == ResultOrder::stable) {
        scene.hold_order();
    } else {
        sort_entries(scratch);
    }
    if (levels_.size() < scratch.size()) levels_.resize(scratch.size());
    for (const SortEntry& entry : scratch) {
        levels_[count_] = entry.level;
        list.ids[count_++] = entry.id;
    }
    has_levels_ = true;
}

}  // namespace sightline
