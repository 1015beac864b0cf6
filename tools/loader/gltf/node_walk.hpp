#pragma once

#include <span>
#include <vector>

#include "loader/affine.hpp"
#include "loader/gltf/document.hpp"

namespace sightline::tools::gltf {

enum class HiddenNodes : bool { skipped, visited };

/// Calls `visit(node, world)` for each node, depth-first in file order.
template <typename Visit>
void each_node(const Document& document, std::span<const Index> roots, HiddenNodes hidden,
               const Visit& visit) {
    struct Siblings {
        std::span<const Index> unvisited;
        Affine parent;
    };
    std::vector<Siblings> stack{{roots, make_affine(document.centre, {0, 0, 0, 1}, {1, 1, 1})}};
    while (!stack.empty()) {
        Siblings& siblings = stack.back();
        if (siblings.unvisited.empty()) {
            stack.pop_back();
            continue;
        }
        const Node& node = document.nodes[siblings.unvisited.front()];
        siblings.unvisited = siblings.unvisited.subspan(1);
        if (!node.visible && hidden == HiddenNodes::skipped) continue;
        const Affine world = compose(siblings.parent, node.local);
        visit(node, world);
        if (node.child_count != 0) stack.push_back({children_of(document, node), world});
    }
}

}  // namespace sightline::tools::gltf
