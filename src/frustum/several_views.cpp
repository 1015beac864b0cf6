#include <algorithm>
#include <array>
#include <bit>

#include "frustum/traversal.hpp"

namespace sightline {
namespace {

/// Bounds the stack that each level of the tree takes.
constexpr std::size_t views_per_traversal = 32;

/// A view that may see into the subtree at hand.
struct Visitor {
    const ViewFrustum* frustum;
    IdList* list;
    PlaneMask crossed;
};

/// So few leaves stay in the cache from one view to the next.
bool holds_only_leaves(const Node& node) noexcept {
    return std::ranges::all_of(std::span(node.children).first(node.count), &Child::is_leaf);
}

/// Each node and leaf is loaded once, and tested for all the views that reach it.
void visit(const SceneData& scene, Child child, std::span<const Visitor> visitors) noexcept {
    if (child.is_leaf() || visitors.size() <= 1 ||
        holds_only_leaves(scene.hierarchy.nodes[child.index()])) {
        for (const Visitor& visitor : visitors) {
            cull_subtree(scene, *visitor.frustum, child, visitor.crossed, *visitor.list);
        }
        return;
    }
    const Node& node = scene.hierarchy.nodes[child.index()];
    std::array<std::array<Visitor, views_per_traversal>, node_size> of_child;
    std::array<std::size_t, node_size> counts{};
    for (const Visitor& visitor : visitors) {
        const ChildrenInView children = test_children(*visitor.frustum, node, visitor.crossed);
        for (std::uint32_t rest = children.lanes; rest != 0; rest &= rest - 1) {
            const int lane = std::countr_zero(rest);
            of_child[lane][counts[lane]++] = {visitor.frustum, visitor.list,
                                              children.crossed[lane]};
        }
    }
    for (std::uint32_t lane = 0; lane < node.count; ++lane) {
        visit(scene, node.children[lane], std::span(of_child[lane]).first(counts[lane]));
    }
}

}  // namespace

void cull_frusta(const SceneData& scene, std::span<const ViewFrustum> frusta,
                 std::span<IdList> lists) noexcept {
    if (frusta.size() == 1) return cull_frustum(scene, frusta[0], lists[0]);
    for (std::size_t first = 0; first < frusta.size(); first += views_per_traversal) {
        const std::size_t count = std::min(views_per_traversal, frusta.size() - first);
        std::array<Visitor, views_per_traversal> visitors;
        for (std::size_t view = first; view < first + count; ++view) {
            append_unbounded(scene, frusta[view].layers, lists[view]);
            visitors[view - first] = {&frusta[view], &lists[view], frusta[view].all_planes};
        }
        if (scene.hierarchy.root == no_index) continue;
        visit(scene, Child::node(scene.hierarchy.root), std::span(visitors).first(count));
    }
}

}  // namespace sightline
