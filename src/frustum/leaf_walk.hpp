#pragma once

#include <bit>
#include <cstdint>

#include "frustum/traversal.hpp"

namespace sightline {

/// A leaf that a view reaches, and the lanes of it that are still kept.
struct LeafVisit {
    std::uint32_t leaf = 0;
    PlaneMask crossed = 0;
    LaneMask lanes = 0;
};

template <typename Body>
void for_each_lane(LaneMask lanes, Body&& body) {
    for (; lanes != 0; lanes &= lanes - 1) {
        body(static_cast<std::uint32_t>(std::countr_zero(lanes)));
    }
}

/// Calls `visit(leaf, crossed)` for the leaves in a frustum, in the hierarchy's order, until it
/// returns false. `narrow(node, lanes)` returns those of a node's children to go on with.
template <typename Narrow, typename Visit>
void walk_leaves(const SceneData& scene, const ViewFrustum& frustum, Narrow narrow, Visit visit) {
    const Hierarchy& hierarchy = scene.hierarchy;
    for (const std::uint32_t leaf : hierarchy.unbounded_leaves) {
        if (!visit(leaf, frustum.all_planes)) return;
    }
    const auto descend = [&](const auto& self, Child child, PlaneMask crossed) -> bool {
        if (child.is_leaf()) return visit(child.index(), crossed);
        const Node& node = hierarchy.nodes[child.index()];
        const ChildrenInView children = test_children(frustum, node, crossed);
        for (LaneMask lanes = narrow(node, children.lanes); lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            if (!self(self, node.children[lane], children.crossed[lane])) return false;
        }
        return true;
    };
    if (hierarchy.root != no_index)
        descend(descend, Child::node(hierarchy.root), frustum.all_planes);
}

inline LaneMask every_child(const Node& /*node*/, LaneMask lanes) noexcept {
    return lanes;
}

}  // namespace sightline
