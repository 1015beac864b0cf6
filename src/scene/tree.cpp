#include "scene/tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>
#include <vector>

#include "scene/extents.hpp"
#include "scene/lane_split.hpp"
#include "support/prefetch.hpp"

namespace sightline {
namespace {

Vec3 half_of(const Extent& extent) noexcept {
    return {static_cast<float>((extent.max[0] - extent.min[0]) / 2),
            static_cast<float>((extent.max[1] - extent.min[1]) / 2),
            static_cast<float>((extent.max[2] - extent.min[2]) / 2)};
}

void store_in_parent(Hierarchy& tree, const Group& group) noexcept {
    if (group.parent == no_index) return;
    Node& parent = tree.nodes[group.parent];
    const Extent& extent = group.summary.extent;
    store_box(parent.boxes, group.lane_in_parent, parent.origin, centre_of(extent),
              half_of(extent));
}

void set_child(Hierarchy& tree, std::uint32_t node, std::uint32_t lane, Child child) noexcept {
    tree.nodes[node].children[lane] = child;
    Group& group = tree.group(child);
    group.parent = node;
    group.lane_in_parent = lane;
    if (child.is_leaf()) note_count(tree, child.index());
    store_in_parent(tree, group);
}

void replace_root(Hierarchy& tree, std::uint32_t root, std::uint32_t replacement) noexcept {
    (tree.still_root == root ? tree.still_root : tree.on_gpu_root) = replacement;
}

/// Shrinks a node to its children, and returns whether its parent needs to know.
bool tighten_node(Hierarchy& tree, std::uint32_t index, bool traits_changed) noexcept {
    Node& node = tree.nodes[index];
    const double before = girth(node.summary.extent);
    intersect(node.summary.extent, extent_of_lanes(node.boxes, node.origin, 0, node.count));
    if (traits_changed || origin_is_far(node)) {
        fill_node(tree, index, std::span(node.children).first(node.count));
        return true;
    }
    return girth(node.summary.extent) < before;
}

void attach(Hierarchy& tree, Child child, std::uint32_t index) {
    Node& node = tree.nodes[index];
    if (node.count < node_size) {
        set_child(tree, index, node.count++, child);
        widen(tree, Child::node(index), tree.group(child).summary);
        return;
    }

    const LaneSplit<node_size> split = split_lanes(node.boxes);
    std::array<Child, node_size> ordered;
    std::ranges::transform(split.order, ordered.begin(),
                           [&](std::uint8_t lane) { return node.children[lane]; });
    const Child sibling = make_node(tree, std::span(ordered).subspan(split.first_count));
    fill_node(tree, index, std::span(ordered).first(split.first_count));
    store_in_parent(tree, node);
    if (node.parent == no_index) {
        replace_root(tree, index, make_node(tree, std::array{Child::node(index), sibling}).index());
    } else {
        attach(tree, sibling, node.parent);
    }

    const Extent& extent = tree.group(child).summary.extent;
    const bool stays = overhang(node.summary.extent, extent) <=
                       overhang(tree.group(sibling).summary.extent, extent);
    attach(tree, child, stays ? index : sibling.index());
}

void detach(Hierarchy& tree, const Group& group) noexcept {
    const std::uint32_t index = group.parent;
    Node& node = tree.nodes[index];
    set_child(tree, index, group.lane_in_parent, node.children[--node.count]);
    if (node.count == 0) {  // Only the root may have had one child.
        replace_root(tree, index, no_index);
        free_node(tree, index);
        return;
    }

    const Child first = node.children[0];
    if (node.count == 1 && node.parent != no_index) {
        set_child(tree, node.parent, node.lane_in_parent, first);
        free_node(tree, index);
    } else if (node.count == 1 && !first.is_leaf()) {
        replace_root(tree, index, first.index());
        tree.group(first).parent = no_index;
        free_node(tree, index);
    }
    tighten_ancestors(tree, first, true);
}

/// Pairwise, so that the compiler can use vectors.
float least_of(const std::array<float, node_size>& values) noexcept {
    const auto lesser = [](float a, float b) { return a < b ? a : b; };
    std::array<float, 4> least;
    for (std::size_t at = 0; at < least.size(); ++at) {
        least[at] =
            lesser(lesser(values[at], values[at + 4]), lesser(values[at + 8], values[at + 12]));
    }
    return lesser(lesser(least[0], least[1]), lesser(least[2], least[3]));
}

/// A search for the leaf of least cost, which follows the children that must grow least.
class LeafSearch {
public:
    LeafSearch(const Hierarchy& tree, const Extent& box, std::uint32_t except) noexcept
        : tree_(tree), centre_(centre_of(box)), half_(half_of(box)), except_(except) {}

    void visit(const Node& node) noexcept {
        --visits_left_;
        prefetch(node);
        std::array<float, node_size> growth{};
        for (int axis = 0; axis < 3; ++axis) {
            const auto centre = static_cast<float>(centre_[axis] - node.origin[axis]);
            const float half = half_[axis];
            for (std::uint32_t lane = 0; lane < node_size; ++lane) {
                const float offset = node.boxes.centre[axis][lane] - centre;
                const float excess = half - node.boxes.half[axis][lane];
                const float above = excess - offset;
                const float below = excess + offset;
                growth[lane] += (above + std::abs(above) + below + std::abs(below)) / 2;
            }
        }
        // With its lane in the low bits, the least growth says whose it is.
        for (std::uint32_t lane = 0; lane < node_size; ++lane) {
            const std::uint32_t unused = lane < node.count ? 0 : ~0U;
            const std::uint32_t bits = std::min(std::bit_cast<std::uint32_t>(growth[lane]) | unused,
                                                std::bit_cast<std::uint32_t>(never));
            growth[lane] = std::bit_cast<float>((bits & ~lane_bits) | lane);
        }
        while (visits_left_ > 0 || best_.leaf == no_index) {
            const auto packed = std::bit_cast<std::uint32_t>(least_of(growth));
            const std::uint32_t lane = packed & lane_bits;
            const auto least = std::bit_cast<float>(packed & ~lane_bits);
            if (least >= never || least > growth_to_beat_) return;
            growth[lane] = never;
            if (node.children[lane].is_leaf()) {
                consider(node, lane, least);
            } else {
                visit(tree_.nodes[node.children[lane].index()]);
            }
        }
    }

    [[nodiscard]] LeafChoice best() const noexcept { return best_; }

private:
    void consider(const Node& node, std::uint32_t lane, float growth) noexcept {
        const std::uint32_t leaf = node.children[lane].index();
        if (leaf == except_) return;
        const auto& half = node.boxes.half;
        const float size = 2 * (half[0][lane] + half[1][lane] + half[2][lane]);
        // A neighbour may grow a little to spare a full leaf from splitting into two half-empty
        // ones.
        const float crowding = node.leaf_counts[lane] == leaf_size ? size / 10 : 0;
        // Counting the size keeps small boxes out of the leaves of large ones, which hold them all.
        const float cost = (growth + crowding) * growth_weight + size;
        if (cost >= best_cost_) return;
        best_cost_ = cost;
        best_ = {leaf, growth};
        growth_to_beat_ = growth + crowding;
    }

    static constexpr float infinity = std::numeric_limits<float>::infinity();
    static constexpr float never = 0x1p127F;
    static constexpr std::uint32_t lane_bits = node_size - 1;
    static constexpr float growth_weight = 16;

    const Hierarchy& tree_;
    DVec3 centre_;
    Vec3 half_;
    std::uint32_t except_;
    int visits_left_ = 24;  ///< Bounds the work where everything overlaps.
    LeafChoice best_;
    float best_cost_ = infinity;
    float growth_to_beat_ = infinity;
};

}  // namespace

void clear_tree(Hierarchy& tree) noexcept {
    tree.root = tree.still_root = tree.on_gpu_root = tree.joint_root = no_index;
    tree.first_free_node = tree.first_free_leaf = no_index;
    tree.node_count = tree.leaf_count = 0;
    tree.unbounded_leaves.clear();
}

void reserve_leaves(Hierarchy& tree, std::size_t count) {
    tree.leaves.reserve(count);
    tree.lanes.reserve(count);
    tree.ids.reserve(count);
}

std::uint32_t allocate_leaf(Hierarchy& tree) {
    std::uint32_t index = tree.first_free_leaf;
    if (index == no_index) {
        tree.leaves.grow_to(tree.leaf_count + 1);
        tree.lanes.grow_to(tree.leaf_count + 1);
        tree.ids.grow_to(tree.leaf_count + 1);
        index = tree.leaf_count++;
    } else {
        tree.first_free_leaf = tree.leaves[index].parent;
    }
    tree.leaves[index] = {};
    return index;
}

Child make_node(Hierarchy& tree, std::span<const Child> children) {
    std::uint32_t index = tree.first_free_node;
    if (index == no_index) {
        tree.nodes.grow_to(tree.node_count + 1);
        index = tree.node_count++;
    } else {
        tree.first_free_node = tree.nodes[index].parent;
    }
    tree.nodes[index].parent = no_index;
    fill_node(tree, index, children);
    return Child::node(index);
}

void fill_node(Hierarchy& tree, std::uint32_t index, std::span<const Child> children) noexcept {
    Node& node = tree.nodes[index];
    node.summary = {};
    for (const Child child : children) include(node.summary, tree.group(child).summary);
    node.origin = centre_of(node.summary.extent);
    node.count = static_cast<std::uint32_t>(children.size());
    for (std::uint32_t lane = 0; lane < node.count; ++lane) {
        set_child(tree, index, lane, children[lane]);
    }
}

void free_node(Hierarchy& tree, std::uint32_t index) noexcept {
    tree.nodes[index].count = 0;
    tree.nodes[index].parent = tree.first_free_node;
    tree.first_free_node = index;
}

void join_roots(Hierarchy& tree, std::uint32_t moving_root) {
    if (tree.still_root == no_index || moving_root == no_index) {
        if (tree.joint_root != no_index) free_node(tree, std::exchange(tree.joint_root, no_index));
        tree.root = std::min(tree.still_root, moving_root);
        return;
    }
    const std::array roots{Child::node(tree.still_root), Child::node(moving_root)};
    if (tree.joint_root == no_index) {
        tree.joint_root = make_node(tree, roots).index();
    } else {
        fill_node(tree, tree.joint_root, roots);
    }
    for (const Child root : roots) tree.group(root).parent = no_index;
    tree.root = tree.joint_root;
}

void attach_leaf(Hierarchy& tree, std::uint32_t leaf, std::uint32_t node) {
    std::uint32_t& root = tree.leaves[leaf].on_gpu ? tree.on_gpu_root : tree.still_root;
    if (root == no_index) {
        root = make_node(tree, std::array{Child::leaf(leaf)}).index();
    } else {
        attach(tree, Child::leaf(leaf), node == no_index ? root : node);
    }
}

void free_leaf(Hierarchy& tree, std::uint32_t leaf) noexcept {
    const Leaf& freed = tree.leaves[leaf];
    if (freed.unbounded) std::erase(tree.unbounded_leaves, leaf);
    if (freed.has_boxes() && !freed.moving) detach(tree, freed);
    tree.leaves[leaf] = {};
    tree.leaves[leaf].parent = tree.first_free_leaf;
    tree.first_free_leaf = leaf;
}

void note_count(Hierarchy& tree, std::uint32_t index) noexcept {
    const Leaf& leaf = tree.leaves[index];
    if (leaf.parent == no_index) return;
    tree.nodes[leaf.parent].leaf_counts[leaf.lane_in_parent] =
        static_cast<std::uint8_t>(leaf.count);
}

void widen(Hierarchy& tree, Child child, const Summary& added) noexcept {
    Group* group = &tree.group(child);
    while (overhang(group->summary.extent, added.extent) > 0 ||
           !covers_traits(group->summary, added)) {
        include(group->summary, added);
        if (group->parent == no_index) return;
        store_in_parent(tree, *group);
        group = &tree.nodes[group->parent];
    }
}

void tighten_ancestors(Hierarchy& tree, Child child, bool traits_changed) noexcept {
    for (const Group* group = &tree.group(child); group->parent != no_index;
         group = &tree.nodes[group->parent]) {
        store_in_parent(tree, *group);
        if (!tighten_node(tree, group->parent, traits_changed)) return;
    }
}

LeafChoice choose_leaf(const Hierarchy& tree, bool on_gpu, const Extent& box,
                       std::uint32_t except) noexcept {
    const std::uint32_t root = on_gpu ? tree.on_gpu_root : tree.still_root;
    if (root == no_index) return {};
    LeafSearch search(tree, box, except);
    search.visit(tree.nodes[root]);
    return search.best();
}

}  // namespace sightline
