#include "queries/drawn_lists.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "frustum/id_order.hpp"
#include "frustum/leaf_walk.hpp"
#include "geometry/planes.hpp"
#include "scene/level_choice.hpp"
#include "support/radix_sort.hpp"

namespace sightline::queries {

void DrawnLists::clear() noexcept {
    ids_.clear();
    levels_.clear();
    deferred_.clear();
    taken_ = 0;
    stage_starts_ = {};
}

void DrawnLists::add_plain(const LeafWords& ids, LaneMask lanes) {
    for_each_lane(lanes, [&](std::uint32_t lane) {
        ids_.push_back(ids[lane]);
        levels_.push_back(0);
    });
}

std::uint32_t DrawnLists::add(const SceneData& scene, const InstanceRecord& instance,
                              const LevelRule& rule, const glm::dvec4* depth_plane) {
    const auto level = static_cast<std::uint8_t>(choose_level(scene, instance, rule));
    double depth = 0;
    if (instance.flags.see_through && depth_plane != nullptr) {
        const WorldBox box = place_box(scene.local_box(instance), instance);
        if (box.trusted) depth = signed_distance(*depth_plane, to_dvec3(box.centre));
    }
    if (instance.flags.see_through) {
        deferred_.push_back({DrawStage::see_through, level, instance.id, depth});
    } else if (instance.flags.never_occludes ||
               presence_of(scene, instance, rule) == Presence::fading) {
        deferred_.push_back({DrawStage::after_queries, level, instance.id, 0});
    } else {
        ids_.push_back(instance.id);
        levels_.push_back(level);
    }
    return level;
}

InstanceList DrawnLists::take_occluders() noexcept {
    const InstanceList list = between(taken_, ids_.size());
    taken_ = ids_.size();
    return list;
}

void DrawnLists::close() {
    std::ranges::sort(deferred_, [](const Deferred& a, const Deferred& b) {
        return std::tie(a.stage, b.depth, a.id, a.level) <
               std::tie(b.stage, a.depth, b.id, b.level);
    });
    const std::size_t occluders = ids_.size();
    for (const Deferred& instance : deferred_) {
        ids_.push_back(instance.id);
        levels_.push_back(instance.level);
    }
    const auto opaque = static_cast<std::size_t>(
        std::ranges::count(deferred_, DrawStage::after_queries, &Deferred::stage));
    stage_starts_ = {0, occluders, occluders + opaque, ids_.size()};
    sort_by_id(between(0, occluders + opaque));
}

void DrawnLists::sort_by_id(const InstanceList& opaque) {
    const std::size_t count = opaque.ids.size();
    sorted_levels_.assign(count, 0);
    if (std::ranges::equal(opaque.levels, sorted_levels_)) {
        sorted_ids_.resize(std::max(sorted_ids_.size(), room_to_sort(count)));
        std::ranges::copy(opaque.ids, sorted_ids_.begin());
        return sort_ids({sorted_ids_.data(), static_cast<std::uint32_t>(count)});
    }
    sorted_ids_.resize(std::max(sorted_ids_.size(), count));
    keys_.resize(2 * count);
    for (std::size_t at = 0; at < count; ++at) {
        keys_[at] = std::uint64_t{opaque.ids[at]} << 8 | opaque.levels[at];
    }
    radix_sort_fully(
        std::span(keys_).first(count), &keys_[count],
        [](std::uint64_t key) { return static_cast<std::uint32_t>(key >> 8); }, std::less());
    for (std::size_t at = 0; at < count; ++at) {
        sorted_ids_[at] = static_cast<std::uint32_t>(keys_[at] >> 8);
        sorted_levels_[at] = static_cast<std::uint8_t>(keys_[at]);
    }
}

InstanceList DrawnLists::stage(DrawStage stage) const noexcept {
    const auto index = static_cast<std::size_t>(stage);
    if (index + 1 >= stage_starts_.size()) return {};
    return between(stage_starts_[index], stage_starts_[index + 1]);
}

InstanceList DrawnLists::between(std::size_t first, std::size_t end) const noexcept {
    return {std::span(ids_).subspan(first, end - first),
            std::span(levels_).subspan(first, end - first)};
}

}  // namespace sightline::queries
