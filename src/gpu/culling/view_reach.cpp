#include "gpu/culling/view_reach.hpp"

#include <algorithm>
#include <bit>

#include "frustum/leaf_walk.hpp"

namespace sightline::gpu {
namespace {

// The host finds this many in some tens of microseconds.
constexpr std::uint32_t most_listed_leaves = 1024;

// With fewer, binding and drawing them all costs less than looking.
constexpr std::size_t fewest_ranges_to_search = 32;

// Looking at this many takes about as long as the host does to bind and draw one range.
constexpr std::size_t instances_searched_for_a_range = 128;

// A view that reaches too much is likely to go on doing so.
constexpr std::uint8_t frames_between_tries = 15;

bool is_due(std::uint8_t& rest) {
    if (rest == 0) return true;
    --rest;
    return false;
}

}  // namespace

void ViewReach::find(const SceneData& scene, const SceneTables& tables, const View& view,
                     const ViewSetup& setup, Wanted wanted) {
    leaves_.clear();
    by_range_.clear();
    lists_leaves_ = false;
    group_count_ = members_ = 0;
    if (setup.layers == 0 || tables.member_count() == 0) return;

    const DrawOrder& order = tables.order();
    const bool seeks_leaves = wanted.exact_room || (wanted.few_leaves && is_due(leaves_rest_));
    const bool seeks_ranges = !wanted.exact_room &&
                              order.ranges().size() >= fewest_ranges_to_search &&
                              is_due(ranges_rest_);
    members_ = ~0U;
    group_count_ = tables.leaf_count() + tables.clustered().patch_count();
    if (!seeks_leaves && !seeks_ranges) return;

    const ViewFrustum frustum(view, setup);
    if (seeks_leaves) {
        lists_leaves_ =
            list_leaves(scene, frustum,
                        wanted.exact_room ? tables.leaf_count()
                                          : std::min(most_listed_leaves, tables.leaf_count() / 2));
        if (!lists_leaves_) leaves_rest_ = frames_between_tries;
    }
    if (lists_leaves_) {
        const auto leaves = static_cast<std::uint32_t>(leaves_.size());
        group_count_ = leaves + tables.clustered().patch_count();
        // Rounded up, so that the lists soon stop growing while the view moves.
        members_ = (leaves == 0 ? 0 : std::bit_ceil(leaves) * leaf_size) +
                   tables.clustered().cluster_count();
    }
    if (wanted.exact_room) count_members(scene, order, frustum.layers);
    if (seeks_ranges && members_ != 0) find_ranges(scene, order, frustum);
}

bool ViewReach::list_leaves(const SceneData& scene, const ViewFrustum& frustum, std::size_t most) {
    walk_leaves(scene, frustum, every_child, [&](std::uint32_t leaf, PlaneMask) {
        leaves_.push_back(leaf);
        return leaves_.size() <= most;
    });
    if (leaves_.size() <= most) return true;
    leaves_.clear();
    return false;
}

// By whole leaves, since the device must find room for whatever its own rounding keeps.
void ViewReach::count_members(const SceneData& scene, const DrawOrder& order, LayerMask layers) {
    for (const SceneRange& range : order.ranges()) {
        by_range_.push_back(static_cast<std::uint32_t>(range.room.cluster_ids));
    }
    for (const std::uint32_t leaf : leaves_) {
        const std::span<const std::uint32_t> slots = scene.leaf_slots(leaf);
        for (std::size_t lane = 0; lane < slots.size(); ++lane) {
            if ((scene.hierarchy.lanes[leaf].layers[lane] & layers) == 0) continue;
            ++by_range_[order.range_of(slots[lane])];
        }
    }
}

void ViewReach::find_ranges(const SceneData& scene, const DrawOrder& order,
                            const ViewFrustum& frustum) {
    std::size_t unreached = order.ranges().size();
    auto budget = static_cast<std::int64_t>(unreached * instances_searched_for_a_range);
    by_range_.assign(unreached, 0);
    walk_leaves(scene, frustum, every_child, [&](std::uint32_t leaf, PlaneMask crossed) {
        const std::span<const std::uint32_t> slots = scene.leaf_slots(leaf);
        for (std::size_t lane = 0; lane < slots.size(); ++lane) {
            std::uint32_t& members = by_range_[order.range_of(slots[lane])];
            if (members != 0 || (scene.hierarchy.lanes[leaf].layers[lane] & frustum.layers) == 0 ||
                (crossed != 0 && !frustum.keeps(scene, scene.instances[slots[lane]], crossed))) {
                continue;
            }
            members = members_;
            --unreached;
        }
        budget -= static_cast<std::int64_t>(slots.size());
        return unreached != 0 && budget >= 0;
    });
    if (unreached != 0 && budget < 0) {
        by_range_.clear();
        ranges_rest_ = frames_between_tries;
    }
}

}  // namespace sightline::gpu
