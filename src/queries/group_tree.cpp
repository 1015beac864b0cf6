#include "queries/group_tree.hpp"

#include <algorithm>
#include <limits>

#include "frustum/leaf_walk.hpp"

namespace sightline::queries {
namespace {

/// For a mesh that has neither a draw range nor triangles.
constexpr std::size_t assumed_triangles = 1000;

/// Below a part that is drawn whole, for its tighter boxes.
constexpr int levels_for_boxes = 2;

/// A tree is built afresh once edits have changed its boxes or its cost by this factor.
constexpr float tolerated_drift = 1.5F;

constexpr std::uint32_t frames_before_reuse = 1024;

bool has_drifted(float now, float built) noexcept {
    return now > built * tolerated_drift || built > now * tolerated_drift;
}

}  // namespace

float cost_of(const LevelRecord& level, const QueryOptions& options) noexcept {
    const std::size_t corners = std::max<std::size_t>(level.range.count, level.indices.size());
    return static_cast<float>((corners == 0 ? assumed_triangles : corners / 3) +
                              options.instance_cost);
}

/// A node's or a leaf's lanes, in one form.
struct GroupTree::Lanes {
    Lanes(const SceneData& scene, Child group, const QueryOptions& options) noexcept
        : count(scene.hierarchy.group(group).count) {
        if (group.is_leaf()) {
            read_leaf(scene, scene.hierarchy.lanes[group.index()], options);
            return;
        }
        const Node& node = scene.hierarchy.nodes[group.index()];
        read_boxes(node.boxes);
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            members[lane] = node.children[lane].bits;
            costs[lane] = unknown_cost;
        }
    }

    void read_leaf(const SceneData& scene, const LeafLanes& leaf, const QueryOptions& options) {
        read_boxes(leaf.boxes);
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            members[lane] = leaf.slots[lane];
            const InstanceRecord& instance = scene.instances[leaf.slots[lane]];
            const std::vector<LevelRecord>& levels = scene.meshes[instance.mesh].levels;
            costs[lane] = cost_of(levels[0], options);
            const InstanceFlags flags = instance.flags;
            special |= LaneMask{flags.see_through || flags.never_occludes || levels.size() > 1 ||
                                instance.has_detail}
                       << lane;
        }
    }

    template <std::uint32_t size>
    void read_boxes(const BoxLanes<size>& boxes) noexcept {
        for (std::uint32_t lane = 0; lane < count; ++lane) {
            for (int axis = 0; axis < 3; ++axis) {
                min[lane][axis] = boxes.centre[axis][lane] - boxes.half[axis][lane];
                max[lane][axis] = boxes.centre[axis][lane] + boxes.half[axis][lane];
            }
        }
    }

    [[nodiscard]] SplitKey key(std::uint32_t lane) const noexcept {
        Vec3 centre;
        float size = 0;
        for (int axis = 0; axis < 3; ++axis) {
            centre[axis] = (min[lane][axis] + max[lane][axis]) / 2;
            size = std::max(size, max[lane][axis] - min[lane][axis]);
        }
        return {centre, size, lane};
    }

    [[nodiscard]] std::span<const std::uint32_t> used_members() const noexcept {
        return std::span(members).first(count);
    }

    std::uint32_t count;
    LaneMask special = 0;
    std::array<std::uint32_t, leaf_size> members;
    std::array<Vec3, leaf_size> min;
    std::array<Vec3, leaf_size> max;
    std::array<float, leaf_size> costs;
};

void GroupTree::update(const SceneData& scene, const QueryOptions& options) {
    if (version_ == scene.version()) return;
    const Lanes lanes(scene, group, options);
    special_lanes = lanes.special;
    if (!std::ranges::equal(members_, lanes.used_members()) ||
        has_drifted(refit(lanes), built_girth_) || has_drifted(parts[0].cost, built_cost_)) {
        rebuild(scene, options, lanes);
    }
    version_ = scene.version();
}

void GroupTree::rebuild(const SceneData& scene, const QueryOptions& options, const Lanes& lanes) {
    // Room for any later contents of the group, so that nothing below can fail.
    const std::size_t most_lanes = group.is_leaf() ? leaf_size : node_size;
    parts.reserve(2 * most_lanes - 1);
    members_.reserve(most_lanes);

    LaneMask were_open = 0;
    for (const Part& part : parts) {
        const bool is_last = part.whole || part.second_child == 0;
        if (is_last && part.history.open && part.history.visited >= entered) {
            were_open |= part.lanes;
        }
    }
    LaneMask open = 0;
    for_each_lane(were_open & first_lanes(static_cast<std::uint32_t>(members_.size())),
                  [&](std::uint32_t lane) {
                      const std::span<const std::uint32_t> now = lanes.used_members();
                      const auto found = std::ranges::find(now, members_[lane]);
                      if (found != now.end()) open |= LaneMask{1} << (found - now.begin());
                  });

    std::array<SplitKey, leaf_size> keys;
    for (std::uint32_t lane = 0; lane < lanes.count; ++lane) keys[lane] = lanes.key(lane);
    parts.clear();
    add_parts(std::span(keys).first(lanes.count), 0, levels_for_boxes, scene.desc.split_rule,
              options, lanes);
    for (Part& part : parts) {
        part.history = {.visited = entered, .checked = entered, .open = (part.lanes & open) != 0};
    }
    members_.assign(lanes.used_members().begin(), lanes.used_members().end());
    built_girth_ = refit(lanes);
    built_cost_ = parts[0].cost;
    ++builds;
}

void GroupTree::add_parts(std::span<SplitKey> keys, std::uint8_t above, int spare_levels,
                          SplitRule rule, const QueryOptions& options, const Lanes& lanes) {
    const auto index = static_cast<std::uint8_t>(parts.size());
    Part& part = parts.emplace_back();
    part.parent = above;
    for (const SplitKey& key : keys) {
        part.lanes |= LaneMask{1} << key.index();
        part.cost += lanes.costs[key.index()];
    }
    const bool is_cheap = options.algorithm == QueryAlgorithm::improved && options.weigh_costs &&
                          part.cost <= static_cast<float>(options.query_cost);
    part.whole = group.is_leaf() && (keys.size() <= options.leaf_size || is_cheap);
    if (keys.size() <= 1 || spare_levels == 0) return;

    const int spare_below = spare_levels - (part.whole ? 1 : 0);
    const std::size_t cut = split_keys(keys, KeySpread(keys), 1, rule);
    add_parts(keys.first(cut), index, spare_below, rule, options, lanes);
    parts[index].second_child = static_cast<std::uint8_t>(parts.size());
    add_parts(keys.subspan(cut), index, spare_below, rule, options, lanes);
}

float GroupTree::refit(const Lanes& lanes) noexcept {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    float girths = 0;
    for (std::size_t index = parts.size(); index-- > 0;) {
        Part& part = parts[index];
        part.min = {infinity, infinity, infinity};
        part.max = {-infinity, -infinity, -infinity};
        part.cost = 0;
        const auto take = [&part](const Vec3& min, const Vec3& max, float cost) {
            for (int axis = 0; axis < 3; ++axis) {
                part.min[axis] = std::min(part.min[axis], min[axis]);
                part.max[axis] = std::max(part.max[axis], max[axis]);
            }
            part.cost += cost;
        };
        if (part.second_child == 0) {
            for_each_lane(part.lanes, [&](std::uint32_t lane) {
                take(lanes.min[lane], lanes.max[lane], lanes.costs[lane]);
            });
        } else {
            for (const Part* child : {&parts[index + 1], &parts[part.second_child]}) {
                take(child->min, child->max, child->cost);
            }
        }
        for (int axis = 0; axis < 3; ++axis) girths += part.max[axis] - part.min[axis];
    }
    return girths;
}

GroupTree& Forest::tree_of(Child group, std::uint32_t frame) {
    if (GroupTree* known = entry_of(group); known != nullptr) return *known;
    GroupTree& tree = take_tree(frame);
    tree.group = group;
    tree.version_ = 0;
    tree.members_.clear();
    entry_of(group) = &tree;
    return tree;
}

GroupTree*& Forest::entry_of(Child group) {
    std::vector<GroupTree*>& entries = group.is_leaf() ? of_leaves_ : of_nodes_;
    if (group.index() >= entries.size()) entries.resize(2 * std::size_t{group.index()} + 1);
    return entries[group.index()];
}

GroupTree& Forest::take_tree(std::uint32_t frame) {
    if (!trees_.empty()) {
        GroupTree& tree = *trees_[next_to_reuse_++ % trees_.size()];
        if (frame - tree.entered > frames_before_reuse) {
            entry_of(tree.group) = nullptr;
            return tree;
        }
    }
    return *trees_.emplace_back(std::make_unique<GroupTree>());
}

}  // namespace sightline::queries
