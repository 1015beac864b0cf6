#pragma once

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace sightline::tools::formats {

/// A k-d tree of numbered points in a plane. Each range of its array has its root in the middle.
class PointTree {
public:
    enum class Verdict : std::uint8_t { miss, hit, forget };

    void clear() { nodes_.clear(); }
    void add(const glm::dvec2& point, std::uint32_t id) { nodes_.push_back({point, id}); }
    void build() { build(nodes_); }

    /// Whether `judge(id)` finds a hit in the boxes for which `may_hold(min, max)`.
    template <typename MayHold, typename Judge>
    bool any_of(const MayHold& may_hold, const Judge& judge) {
        return search(nodes_, may_hold, judge);
    }

private:
    struct Node {
        glm::dvec2 point;
        std::uint32_t id = 0;
        bool is_spent = false;  ///< It and all below it are forgotten.
        glm::dvec2 min = point;
        glm::dvec2 max = point;
    };

    static bool is_spent(std::span<const Node> nodes) {
        return nodes.empty() || nodes[nodes.size() / 2].is_spent;
    }

    static void build(std::span<Node> nodes) {
        if (nodes.size() < 2) return;
        glm::dvec2 min = nodes[0].point;
        glm::dvec2 max = min;
        for (const Node& node : nodes) {
            min = glm::min(min, node.point);
            max = glm::max(max, node.point);
        }
        const int axis = max.x - min.x > max.y - min.y ? 0 : 1;
        const std::size_t middle = nodes.size() / 2;
        std::ranges::nth_element(nodes, nodes.subspan(middle).begin(), {},
                                 [&](const Node& node) { return node.point[axis]; });
        nodes[middle].min = min;
        nodes[middle].max = max;
        build(nodes.first(middle));
        build(nodes.subspan(middle + 1));
    }

    template <typename MayHold, typename Judge>
    static bool search(std::span<Node> nodes, const MayHold& may_hold, const Judge& judge) {
        if (is_spent(nodes)) return false;
        Node& root = nodes[nodes.size() / 2];
        if (!may_hold(root.min, root.max)) return false;
        const std::span<Node> low = nodes.first(nodes.size() / 2);
        const std::span<Node> high = nodes.subspan(low.size() + 1);
        const Verdict verdict = judge(root.id);
        if (verdict == Verdict::hit || search(low, may_hold, judge) ||
            search(high, may_hold, judge)) {
            return true;
        }
        root.is_spent = verdict == Verdict::forget && is_spent(low) && is_spent(high);
        return false;
    }

    std::vector<Node> nodes_;
};

}  // namespace sightline::tools::formats
