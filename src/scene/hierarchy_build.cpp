#include "scene/hierarchy_build.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "geometry/conversions.hpp"
#include "scene/leaves.hpp"
#include "scene/spatial_split.hpp"
#include "scene/tree.hpp"
#include "support/huge_pages.hpp"
#include "support/prefetch.hpp"
#include "support/vectors.hpp"

namespace sightline {
namespace {

/// A new leaf leaves a few lanes free, so that the first instances to arrive do not split it.
constexpr std::size_t built_leaf_size = 60;

/// What rounding up to whole leaves makes of that.
constexpr std::size_t typical_leaf_size = 57;

/// Up to this many instances become the leaves of one node, and are cut by count to fill them.
constexpr std::size_t bottom_node_instances = node_size * built_leaf_size;

/// From here down every cut is at the median, which bounds the depth for any input.
constexpr int deepest_uneven_node = 8;

using Keys = std::span<SplitKey>;

/// What grouping needs of an instance's box, which is far cheaper to find than all of it.
struct RoughBox {
    DVec3 centre;
    float size;
    bool trusted;
    bool stale;

    [[nodiscard]] SplitKey key(const DVec3& origin, std::uint32_t slot) const noexcept {
        return {to_floats(to_dvec3(centre) - to_dvec3(origin)), size, slot};
    }
};

HWY_INLINE RoughBox rough_box(const SceneData& scene, std::uint32_t slot) noexcept {
    const InstanceRecord& instance = scene.instances[slot];
    const OrientedBox& local = scene.local_box(instance);
    const WorldBox world = place_box(local, instance);
    const Vec3 half = half_of_aligned_box(local);
    const auto& basis = instance.transform().basis;
    const auto along = [&](int row) {
        return std::abs(basis[row]) * half[0] + std::abs(basis[3 + row]) * half[1] +
               std::abs(basis[6 + row]) * half[2];
    };
    return {{world.centre[0], world.centre[1], world.centre[2]},
            2 * std::max(std::max(along(0), along(1)), along(2)),
            world.trusted,
            world.stale};
}

/// Whether floats this far from their origin can no longer tell the centres apart.
bool is_blurred(const KeySpread& spread) noexcept {
    const float distance =
        std::abs(spread.min[0]) + std::abs(spread.min[1]) + std::abs(spread.min[2]);
    return spread.length(spread.longest_axis()) < distance * 0x1p-14F;
}

class Builder {
public:
    Builder(SceneData& scene, bool on_gpu) noexcept : scene_(scene), on_gpu_(on_gpu) {}

    /// Cuts the largest part again and again, until the parts are few enough to be its children.
    Child build_node(Keys keys, int depth) {
        const std::size_t largest_child =
            keys.size() > bottom_node_instances ? bottom_node_instances : leaf_size;
        std::array<Keys, node_size> parts{keys};
        auto end = parts.begin() + 1;
        while (end != parts.end()) {
            const auto largest = std::ranges::max_element(parts.begin(), end, {}, &Keys::size);
            if (largest->size() <= largest_child) break;
            const std::size_t cut = split(*largest, depth);
            std::shift_right(largest, ++end, 1);
            largest[0] = largest[1].first(cut);
            largest[1] = largest[1].subspan(cut);
        }

        std::array<Child, node_size> children;
        std::size_t count = 0;
        for (auto part = parts.begin(); part != end; ++part) {
            children[count++] =
                part->size() > leaf_size ? build_node(*part, depth + 1) : build_leaf(*part);
        }
        return make_node(scene_.hierarchy, std::span(children).first(count));
    }

    /// Makes the same cuts, but no leaves or nodes.
    void group(Keys keys, int cuts, const VisitGroup& visit) {
        if (keys.size() <= leaf_size) {
            LeafWords slots;
            std::ranges::transform(keys, slots.begin(), &SplitKey::index);
            return visit(std::span(slots).first(keys.size()));
        }
        const std::size_t cut = split(keys, cuts);
        group(keys.first(cut), cuts + 1, visit);
        group(keys.subspan(cut), cuts + 1, visit);
    }

private:
    std::size_t split(Keys keys, int depth) noexcept {
        KeySpread spread(keys);
        if (is_blurred(spread)) {
            const DVec3 origin = rough_box(scene_, keys[0].index()).centre;
            for (SplitKey& key : keys)
                key = rough_box(scene_, key.index()).key(origin, key.index());
            spread = KeySpread(keys);
        }
        SplitRule rule = SplitRule::median;
        if (depth < deepest_uneven_node) {
            if (keys.size() > bottom_node_instances) rule = scene_.desc.split_rule;
            if (has_wide_gap(keys, spread)) rule = SplitRule::middle;
        }
        const std::size_t leaves = (keys.size() + built_leaf_size - 1) / built_leaf_size;
        return split_keys(keys, spread, (keys.size() + leaves - 1) / leaves, rule);
    }

    Child build_leaf(Keys keys) {
        LeafWords slots;
        std::ranges::transform(keys, slots.begin(), &SplitKey::index);
        const std::uint32_t leaf = add_bounded_leaf(scene_.hierarchy, on_gpu_);
        fill_leaf(scene_, leaf, std::span(slots).first(keys.size()));
        return Child::leaf(leaf);
    }

    SceneData& scene_;
    bool on_gpu_;
};

}  // namespace

void group_neighbours(SceneData& scene, std::span<const std::uint32_t> slots,
                      const VisitGroup& visit) {
    constexpr std::size_t lookahead = 8;
    std::vector<SplitKey>& keys = scene.scratch.keys;
    keys.clear();
    make_room(keys, slots.size());
    DVec3 origin{};
    for (std::size_t at = 0; at < slots.size(); ++at) {
        if (at + lookahead < slots.size()) prefetch(scene.instances[slots[at + lookahead]]);
        const RoughBox box = rough_box(scene, slots[at]);
        if (!box.trusted) continue;
        if (keys.empty()) origin = box.centre;
        keys.push_back(box.key(origin, slots[at]));
    }
    Builder(scene, false).group(keys, 0, visit);
}

void build_hierarchy(SceneData& scene) {
    Hierarchy& tree = scene.hierarchy;
    clear_tree(tree);

    std::vector<SplitKey>& keys = scene.scratch.keys;
    std::vector<std::uint32_t>& unbounded = scene.scratch.homeless;
    unbounded.clear();
    keys.clear();
    reserve_large(keys, scene.instance_count);
    DVec3 origin{};
    std::size_t on_gpu = 0;  ///< Their keys come first.
    for (std::uint32_t slot = 0; slot < scene.instances.size(); ++slot) {
        InstanceRecord& instance = scene.instances[slot];
        if (instance.mesh == no_index) {
            instance.item = no_index;
            instance.edit = Edit::none;
            continue;
        }
        if (instance.moving) continue;
        const RoughBox box = rough_box(scene, slot);
        if (box.trusted || box.stale) {
            if (keys.empty()) origin = box.centre;
            keys.push_back(box.key(origin, slot));
            if (box.stale) std::swap(keys[on_gpu++], keys.back());
        } else {
            unbounded.push_back(slot);
        }
    }

    reserve_leaves(tree, keys.size() / typical_leaf_size + scene.movers.count / leaf_size);
    if (on_gpu != 0)
        tree.on_gpu_root = Builder(scene, true).build_node(Keys(keys).first(on_gpu), 0).index();
    if (on_gpu != keys.size())
        tree.still_root = Builder(scene, false).build_node(Keys(keys).subspan(on_gpu), 0).index();
    for (std::size_t first = 0; first < unbounded.size(); first += leaf_size) {
        const std::size_t count = std::min<std::size_t>(leaf_size, unbounded.size() - first);
        fill_leaf(scene, add_unbounded_leaf(tree), std::span(unbounded).subspan(first, count));
    }
}

}  // namespace sightline
