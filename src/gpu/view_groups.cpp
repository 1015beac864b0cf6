#include "gpu/view_groups.hpp"

#include <algorithm>
#include <bit>

#include "frustum/leaf_walk.hpp"

namespace sightline::gpu {
namespace {

// The host finds this many in some tens of microseconds.
constexpr std::uint32_t most_listed_leaves = 1024;

// A view that reaches too many is likely to go on doing so.
constexpr std::uint8_t frames_between_tries = 15;

}  // namespace

void ViewGroups::choose(const SceneData& scene, const SceneTables& tables,
                        std::span<const View> views, std::span<const ViewSetup> setups) {
    views_.clear();
    leaves_.clear();
    counts_ = {};
    for (std::size_t i = 0; i < views.size(); ++i) {
        std::optional<TestedGroups> groups;
        if (setups[i].layers == 0) {
            groups = TestedGroups{.members = 0};
        } else if (rests_[i] != 0) {
            --rests_[i];
        } else if (views.size() > 1) {
            groups = list_leaves(scene, tables, views[i], setups[i]);
            if (!groups) rests_[i] = frames_between_tries;
        }
        views_.push_back(groups.value_or(TestedGroups{tables.leaf_count() + tables.patch_count()}));
        counts_.total += views_.back().count;
        counts_.most = std::max(counts_.most, views_.back().count);
    }
}

std::optional<TestedGroups> ViewGroups::list_leaves(const SceneData& scene,
                                                    const SceneTables& tables, const View& view,
                                                    const ViewSetup& setup) {
    const auto first = static_cast<std::uint32_t>(leaves_.size());
    const std::size_t end = first + std::min(most_listed_leaves, tables.leaf_count() / 2);
    const auto list = [&](std::uint32_t leaf) {
        leaves_.push_back(leaf);
        return leaves_.size() <= end;
    };
    if (std::ranges::all_of(tables.placed_leaves(), list)) {
        walk_leaves(
            scene, ViewFrustum(view, setup), every_child,
            [&](std::uint32_t leaf, PlaneMask) { return tables.is_placed(leaf) || list(leaf); });
    }
    if (leaves_.size() > end) {
        leaves_.resize(first);
        return std::nullopt;
    }
    const auto leaves = static_cast<std::uint32_t>(leaves_.size()) - first;
    const std::uint32_t clusters = tables.member_count() - scene.instance_count;
    // Rounded up, so that the buffers soon stop growing while the view moves.
    const std::uint32_t instances = leaves == 0 ? 0 : std::bit_ceil(leaves) * leaf_size;
    return TestedGroups{leaves + tables.patch_count(), first, instances + clusters};
}

}  // namespace sightline::gpu
