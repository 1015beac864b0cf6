#include "frustum/traversal.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "frustum/light_volumes.hpp"
#include "geometry/planes.hpp"
#include "support/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "frustum/traversal.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "frustum/second_look-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::HWY_NAMESPACE {
namespace {

/// A scene with fewer leaves stays in the cache, where prefetching only costs.
constexpr std::uint32_t leaves_in_cache = 512;

/// Some of a view's planes, in floats relative to a node's or leaf's origin.
struct LocalPlanes {
    struct Plane {
        Vec3 normal;
        float offset;  ///< Moved out by the host's rounding at the origin.
        Vec3 magnitudes;
        PlaneMask bit;
    };

    HWY_INLINE LocalPlanes(const ViewFrustum& frustum, const ViewFrustum::Planes& all,
                           PlaneMask crossed, const DVec3& world_origin) {
        const glm::dvec3 origin = to_dvec3(world_origin) - frustum.origin;
        const double rounding = frustum.rounding_at(origin);
        surely_inside = static_cast<float>(2 * rounding);
        for (; crossed != 0; crossed &= crossed - 1) {
            const int index = std::countr_zero(crossed);
            const Vec3 normal = to_floats(glm::dvec3(all[index]));
            planes[count++] = {normal,
                               static_cast<float>(signed_distance(all[index], origin) + rounding),
                               {std::abs(normal[0]), std::abs(normal[1]), std::abs(normal[2])},
                               1U << index};
        }
    }

    [[nodiscard]] std::span<const Plane> all() const { return {planes.data(), count}; }

    std::array<Plane, std::tuple_size_v<ViewFrustum::Planes>> planes;
    std::uint32_t count = 0;
    float surely_inside;  ///< A distance past which no rounding matters.
};

/// Each child against each plane, by its projected radius. Returns the lanes that are outside.
HWY_INLINE LaneMask classify_children(const Node& node, const LocalPlanes& local,
                                      std::array<PlaneMask, node_size>& crossed) {
    const FloatTag floats;
    const WordTag words;
    LaneMask outside = 0;
    for (std::uint32_t first = 0; first < node.count; first += vector_lanes) {
        const Triple centre = load_triple(node.boxes.centre, first);
        const Triple half = load_triple(node.boxes.half, first);
        Floats deepest = hn::Zero(floats);
        auto planes = hn::Zero(words);
        for (const LocalPlanes::Plane& plane : local.all()) {
            const Floats distance = dot_add(splat(plane.normal), centre, splat(plane.offset));
            const Floats radius = dot_add(splat(plane.magnitudes), half, hn::Zero(floats));
            deepest = hn::Min(deepest, hn::Add(distance, radius));
            const auto crosses = hn::Lt(hn::Sub(distance, radius), splat(local.surely_inside));
            planes = hn::Or(planes, hn::IfThenElseZero(hn::RebindMask(words, crosses),
                                                       hn::Set(words, plane.bit)));
        }
        hn::StoreU(planes, words, &crossed[first]);
        outside |= lanes_of(floats, hn::Lt(deepest, hn::Zero(floats)), first);
    }
    return outside;
}

struct LaneClasses {
    LaneMask outside = 0;
    LaneMask centred = 0;  ///< The centre is inside, so the instance is kept whatever its shape.
};

/// With the number of planes known, they stay in registers.
template <std::size_t plane_count>
HWY_INLINE LaneClasses classify_lanes(const BoxLanes<leaf_size>& boxes, std::uint32_t count,
                                      std::span<const LocalPlanes::Plane, plane_count> planes,
                                      float surely_inside) {
    const FloatTag floats;
    LaneClasses classes;
    for (std::uint32_t first = 0; first < count; first += vector_lanes) {
        const Triple centre = load_triple(boxes.centre, first);
        const Triple half = load_triple(boxes.half, first);
        Floats of_centre = dot_add(splat(planes[0].normal), centre, splat(planes[0].offset));
        Floats of_corner = dot_add(splat(planes[0].magnitudes), half, of_centre);
        for (const LocalPlanes::Plane& plane : planes.template subspan<1>()) {
            const Floats distance = dot_add(splat(plane.normal), centre, splat(plane.offset));
            of_centre = hn::Min(of_centre, distance);
            of_corner = hn::Min(of_corner, dot_add(splat(plane.magnitudes), half, distance));
        }
        classes.outside |= lanes_of(floats, hn::Lt(of_corner, hn::Zero(floats)), first);
        classes.centred |= lanes_of(floats, hn::Ge(of_centre, splat(surely_inside)), first);
    }
    return classes;
}

HWY_INLINE LaneClasses classify_lanes(const BoxLanes<leaf_size>& boxes, std::uint32_t count,
                                      const LocalPlanes& local) {
    const auto planes = local.all();
    if (planes.size() == 1)
        return classify_lanes(boxes, count, planes.first<1>(), local.surely_inside);
    if (planes.size() == 2)
        return classify_lanes(boxes, count, planes.first<2>(), local.surely_inside);
    return classify_lanes(boxes, count, planes, local.surely_inside);
}

/// A leaf of movers spreads far and crosses most planes, so a cheaper test, of their spheres, pays.
/// The planes are relative to `origin`.
HWY_INLINE LaneClasses classify_movers(const SceneData& scene, std::uint32_t index,
                                       const LocalPlanes& local, const DVec3& origin) {
    const FloatTag floats;
    const Leaf& leaf = scene.hierarchy.leaves[index];
    const BoxLanes<leaf_size>& boxes = scene.hierarchy.lanes[index].boxes;
    const std::array<float, leaf_size>& radii = scene.movers.blocks[leaf.block].radii;
    const Vec3 shift = to_floats(to_dvec3(leaf.origin) - to_dvec3(origin));
    const float rounding = (std::abs(shift[0]) + std::abs(shift[1]) + std::abs(shift[2])) *
                           static_cast<float>(2 * host_rounding);

    constexpr std::uint32_t together = vector_lanes == node_size ? 4 : 2;  // As registers allow.
    LaneClasses classes;
    for (std::uint32_t first = 0; first < leaf.count; first += together * vector_lanes) {
        // Plain arrays, since an implicit constructor would not be compiled for the SIMD target.
        Floats x[together], y[together], z[together], depths[together];
        HWY_UNROLL(4)
        for (std::uint32_t part = 0; part < together; ++part) {
            const Triple centre = load_triple(boxes.centre, first + part * vector_lanes);
            x[part] = hn::Add(centre.x, splat(shift[0]));
            y[part] = hn::Add(centre.y, splat(shift[1]));
            z[part] = hn::Add(centre.z, splat(shift[2]));
            depths[part] = splat(std::numeric_limits<float>::infinity());
        }
        for (const LocalPlanes::Plane& plane : local.all()) {
            HWY_UNROLL(4)
            for (std::uint32_t part = 0; part < together; ++part) {
                depths[part] = hn::Min(
                    depths[part],
                    dot_add(splat(plane.normal), {x[part], y[part], z[part]}, splat(plane.offset)));
            }
        }
        HWY_UNROLL(4)
        for (std::uint32_t part = 0; part < together; ++part) {
            const std::uint32_t lane = first + part * vector_lanes;
            const Floats farthest = hn::Add(depths[part], hn::Load(floats, &radii[lane]));
            classes.outside |= lanes_of(floats, hn::Lt(farthest, splat(-rounding)), lane);
            classes.centred |=
                lanes_of(floats, hn::Ge(depths[part], splat(local.surely_inside + rounding)), lane);
        }
    }
    return classes;
}

HWY_INLINE bool needs_margin(const ViewFrustum& frustum, const Group& group, PlaneMask crossed) {
    return group.summary.margin_pixels > 0 && (crossed & frustum.margin_planes) != 0;
}

HWY_NOINLINE LaneMask outside_with_margin(const ViewFrustum& frustum, const Node& node,
                                          PlaneMask crossed) {
    std::array<PlaneMask, node_size> unused;
    return classify_children(
        node, {frustum, frustum.widened(node.summary.margin_pixels), crossed, node.origin}, unused);
}

HWY_NOINLINE LaneMask outside_with_margin(const ViewFrustum& frustum, const Leaf& leaf,
                                          const LeafLanes& lanes, PlaneMask crossed) {
    return classify_lanes(
               lanes.boxes, leaf.count,
               {frustum, frustum.widened(leaf.summary.margin_pixels), crossed, leaf.origin})
        .outside;
}

HWY_NOINLINE LightReach reach_for(const ViewFrustum& frustum, const Group& group) {
    return frustum.casters.reach_with_margin(group.summary.margin_pixels);
}

/// Edits scatter a node's children through memory, where the processor cannot foresee them.
HWY_INLINE void prefetch_children(const Hierarchy& tree, const Node& node,
                                  const ChildrenInView& children) {
    for (std::uint32_t rest = children.lanes; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        const std::uint32_t index = node.children[lane].index();
        if (node.children[lane].is_leaf()) {
            if (children.crossed[lane] != 0) prefetch(tree.leaves[index]);
            prefetch(tree.ids[index]);
        } else {
            prefetch(tree.nodes[index]);
        }
    }
}

/// Asks for what `classify_movers` reads of a block, if there is one.
HWY_INLINE void prefetch_movers(const SceneData& scene, std::uint32_t block) {
    if (block >= scene.movers.states.size() || scene.movers.states.size() <= leaves_in_cache)
        return;
    prefetch(scene.hierarchy.lanes[scene.movers.states[block].leaf].boxes.centre);
    prefetch(scene.movers.blocks[block].radii);
}

/// The lanes that the view drops, for a leaf that needs more than a SecondLook gives.
HWY_NOINLINE LaneMask dropped_one_by_one(const SceneData& scene, const ViewFrustum& frustum,
                                         const LeafLanes& lanes, LaneMask doubtful,
                                         PlaneMask crossed) {
    for (LaneMask rest = doubtful; rest != 0; rest &= rest - 1) {
        prefetch(scene.instances[lanes.slots[std::countr_zero(rest)]]);
    }
    LaneMask dropped = 0;
    for (LaneMask rest = doubtful; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        dropped |= LaneMask{!frustum.keeps(scene, scene.instances[lanes.slots[lane]], crossed)}
                   << lane;
    }
    return dropped;
}

}  // namespace

ChildrenInView test_children_simd(const ViewFrustum& frustum, const Node& node, PlaneMask crossed) {
    ChildrenInView children;
    if ((node.summary.any_layers & frustum.layers) == 0) return children;
    LaneMask outside = 0;
    if (crossed != 0) {
        outside = classify_children(node, {frustum, frustum.planes, crossed, node.origin},
                                    children.crossed);
        // Behind the eye the wider planes are the tighter, so both must agree.
        if (needs_margin(frustum, node, crossed))
            outside &= outside_with_margin(frustum, node, crossed);
    }
    if (frustum.casters.reach) outside |= ~children_in_reach(reach_for(frustum, node), node);
    children.lanes = static_cast<std::uint32_t>(first_lanes(node.count) & ~outside);
    return children;
}

LaneMask lanes_in_layers_simd(const Hierarchy& tree, std::uint32_t index, LayerMask layers) {
    const Leaf& leaf = tree.leaves[index];
    if ((leaf.summary.all_layers & layers) != 0) return first_lanes(leaf.count);
    if ((leaf.summary.any_layers & layers) == 0) return 0;
    const hn::CappedTag<LayerMask, node_size> masks;
    LaneMask excluded = 0;
    for (std::uint32_t first = 0; first < leaf.count; first += std::uint32_t{hn::MaxLanes(masks)}) {
        const auto shared =
            hn::And(hn::Load(masks, &tree.lanes[index].layers[first]), hn::Set(masks, layers));
        excluded |= lanes_of(masks, hn::Eq(shared, hn::Zero(masks)), first);
    }
    return first_lanes(leaf.count) & ~excluded;
}

namespace {

/// Whether the planes alone decide about each instance in the layers.
HWY_INLINE bool is_plain(const ViewFrustum& frustum, const Group& group) {
    return frustum.min_pixels == 0 && !group.summary.ranged && group.summary.margin_pixels == 0;
}

/// The lanes of a still leaf whose aligned boxes leave no doubt are among the `centred`.
HWY_INLINE LaneClasses classify_still(const ViewFrustum& frustum, const Leaf& leaf,
                                      const LeafLanes& lanes, PlaneMask crossed, LaneMask kept) {
    const LocalPlanes local(frustum, frustum.planes, crossed, leaf.origin);
    // Where every box is exact the centres do not matter, and their test is compiled away.
    LaneClasses classes =
        (kept & ~leaf.exact) == 0
            ? LaneClasses{.outside = classify_lanes(lanes.boxes, leaf.count, local).outside}
            : classify_lanes(lanes.boxes, leaf.count, local);
    classes.centred |= leaf.exact & ~classes.outside;
    return classes;
}

}  // namespace

HWY_NOINLINE HWY_FLATTEN LaneMask test_leaf_simd(const SceneData& scene, const ViewFrustum& frustum,
                                                 std::uint32_t index, PlaneMask crossed) {
    const Leaf& leaf = scene.hierarchy.leaves[index];
    const LeafLanes& lanes = scene.hierarchy.lanes[index];
    LaneMask kept = lanes_in_layers_simd(scene.hierarchy, index, frustum.layers);
    if (kept == 0 || leaf.unbounded) return kept;

    LaneMask settled = kept;
    if (crossed != 0) {
        LaneClasses classes =
            leaf.moving
                ? classify_movers(scene, index, {frustum, frustum.planes, crossed, leaf.origin},
                                  leaf.origin)
                : classify_still(frustum, leaf, lanes, crossed, kept);
        if (needs_margin(frustum, leaf, crossed))
            classes.outside &= outside_with_margin(frustum, leaf, lanes, crossed);
        settled = classes.centred;
        kept &= ~classes.outside;
    }
    if (is_plain(frustum, leaf)) {
        SecondLook second_look(scene, frustum, crossed);
        second_look.queue(index, kept & ~settled, kept);
        second_look.finish();
    } else {
        const LaneMask doubtful =
            frustum.min_pixels > 0 || leaf.summary.ranged ? kept : kept & ~settled;
        if (doubtful != 0) kept &= ~dropped_one_by_one(scene, frustum, lanes, doubtful, crossed);
    }
    if (frustum.casters.reach && kept != 0) {
        kept = lanes_in_reach(scene, reach_for(frustum, leaf), index, kept);
    }
    return kept;
}

void append_lanes_simd(const SceneData& scene, std::uint32_t leaf, LaneMask lanes, IdList& list) {
    if (lanes == 0) return;
    const hn::CappedTag<std::uint32_t, packed_lanes> words;
    const LeafWords& ids = scene.hierarchy.ids[leaf];
    std::uint32_t* next = list.ids + list.count;
    list.count += static_cast<std::uint32_t>(hwy::PopCount(lanes));
    if ((lanes & (lanes + 1)) == 0) {  // The first few lanes, which need no packing.
        for (std::uint32_t first = 0; first < leaf_size; first += packed_lanes) {
            hn::StoreU(hn::LoadU(words, &ids[first]), words, next + first);
        }
        return;
    }
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    for (std::uint32_t first = 0; first < leaf_size; first += vector_lanes) {
        const auto bits = static_cast<std::uint16_t>(lanes >> first);
        const auto mask = hn::LoadMaskBits(WordTag(), reinterpret_cast<const std::uint8_t*>(&bits));
        hn::StoreU(hn::Compress(hn::Load(WordTag(), &ids[first]), mask), WordTag(), next);
        next += hwy::PopCount(bits);
    }
#else
    for (std::uint32_t first = 0; first < leaf_size; first += packed_lanes) {
        const auto bits = static_cast<std::uint32_t>(lanes >> first & first_lanes(packed_lanes));
        const auto* order = packing_orders[bits].data();
        hn::StoreU(ops::reorder(words, hn::LoadU(words, &ids[first]), order), words, next);
        next += hwy::PopCount(bits);
    }
#endif
}

namespace {

using KeptLanes = std::array<LaneMask, node_size>;

/// `test_leaf` for the leaves among some children of a plain node, with one second look for all.
/// The first is a leaf.
HWY_NOINLINE HWY_FLATTEN void test_leaves(const SceneData& scene, const ViewFrustum& frustum,
                                          const Node& node, PlaneMask crossed,
                                          const ChildrenInView& children, std::uint32_t leaves,
                                          KeptLanes& kept) {
    const Hierarchy& tree = scene.hierarchy;
    SecondLook second_look(scene, frustum, crossed);
    const bool all_in_layers = (node.summary.all_layers & frustum.layers) != 0;
    const auto test_each = [&](const auto& classify) HWY_ATTR {
        for (std::uint32_t rest = leaves; rest != 0; rest &= rest - 1) {
            const int lane = std::countr_zero(rest);
            if (!node.children[lane].is_leaf()) continue;
            const std::uint32_t index = node.children[lane].index();
            kept[lane] = all_in_layers ? first_lanes(node.leaf_counts[lane])
                                       : lanes_in_layers_simd(tree, index, frustum.layers);
            if (kept[lane] == 0 || children.crossed[lane] == 0) continue;
            const LaneClasses classes = classify(index, lane);
            kept[lane] &= ~classes.outside;
            second_look.queue(index, kept[lane] & ~classes.centred, kept[lane]);
        }
    };
    if (tree.leaves[node.children[std::countr_zero(leaves)].index()].moving) {
        const LocalPlanes local(frustum, frustum.planes, crossed, node.origin);
        test_each([&](std::uint32_t index, int /*lane*/) HWY_ATTR {
            prefetch_movers(scene, tree.leaves[index].block + 4);
            return classify_movers(scene, index, local, node.origin);
        });
    } else {
        test_each([&](std::uint32_t index, int lane) HWY_ATTR {
            return classify_still(frustum, tree.leaves[index], tree.lanes[index],
                                  children.crossed[lane], kept[lane]);
        });
    }
    second_look.finish();
}

}  // namespace

HWY_FLATTEN void cull_node(const SceneData& scene, const ViewFrustum& frustum, const Node& node,
                           PlaneMask crossed, IdList& list) {
    const ChildrenInView children = test_children_simd(frustum, node, crossed);
    if (scene.hierarchy.leaf_count > leaves_in_cache)
        prefetch_children(scene.hierarchy, node, children);
    const bool plain = is_plain(frustum, node) && !frustum.casters.reach;
    const bool only_planes_matter = plain && (node.summary.all_layers & frustum.layers) != 0;
    KeptLanes kept;
    bool tested_together = false;
    for (std::uint32_t rest = children.lanes; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        const std::uint32_t index = node.children[lane].index();
        const PlaneMask planes = children.crossed[lane];
        if (!node.children[lane].is_leaf()) {
            cull_node(scene, frustum, scene.hierarchy.nodes[index], planes, list);
            continue;
        }
        const auto test = [&]() HWY_ATTR {
            if (only_planes_matter && planes == 0) return first_lanes(node.leaf_counts[lane]);
            if (!plain) return test_leaf_simd(scene, frustum, index, planes);
            if (tested_together) return kept[lane];
            const Leaf& leaf = scene.hierarchy.leaves[index];
            const LaneMask lanes = lanes_in_layers_simd(scene.hierarchy, index, frustum.layers);
            if (planes == 0) return lanes;
            if ((lanes & ~leaf.exact) == 0) {
                return lanes &
                       ~classify_still(frustum, leaf, scene.hierarchy.lanes[index], planes, lanes)
                            .outside;
            }
            test_leaves(scene, frustum, node, crossed, children, rest, kept);
            tested_together = true;
            return kept[lane];
        };
        append_lanes_simd(scene, index, test(), list);
    }
}

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sightline {

HWY_EXPORT(test_children_simd);
HWY_EXPORT(lanes_in_layers_simd);
HWY_EXPORT(test_leaf_simd);
HWY_EXPORT(append_lanes_simd);
HWY_EXPORT(cull_node);

ChildrenInView test_children(const ViewFrustum& frustum, const Node& node,
                             PlaneMask crossed) noexcept {
    return HWY_DYNAMIC_DISPATCH(test_children_simd)(frustum, node, crossed);
}

LaneMask lanes_in_layers(const Hierarchy& tree, std::uint32_t leaf, LayerMask layers) noexcept {
    return HWY_DYNAMIC_DISPATCH(lanes_in_layers_simd)(tree, leaf, layers);
}

LaneMask test_leaf(const SceneData& scene, const ViewFrustum& frustum, std::uint32_t leaf,
                   PlaneMask crossed) noexcept {
    return HWY_DYNAMIC_DISPATCH(test_leaf_simd)(scene, frustum, leaf, crossed);
}

void append_lanes(const SceneData& scene, std::uint32_t leaf, LaneMask lanes,
                  IdList& list) noexcept {
    HWY_DYNAMIC_DISPATCH(append_lanes_simd)(scene, leaf, lanes, list);
}

void cull_subtree(const SceneData& scene, const ViewFrustum& frustum, Child child,
                  PlaneMask crossed, IdList& list) noexcept {
    if (child.is_leaf()) {
        append_lanes(scene, child.index(), test_leaf(scene, frustum, child.index(), crossed), list);
        return;
    }
    const Node& node = scene.hierarchy.nodes[child.index()];
    HWY_DYNAMIC_DISPATCH(cull_node)(scene, frustum, node, crossed, list);
}

void append_unbounded(const SceneData& scene, LayerMask layers, IdList& list) noexcept {
    for (const std::uint32_t leaf : scene.hierarchy.unbounded_leaves) {
        append_lanes(scene, leaf, lanes_in_layers(scene.hierarchy, leaf, layers), list);
    }
}

void cull_frustum(const SceneData& scene, const ViewFrustum& frustum, IdList& list) noexcept {
    append_unbounded(scene, frustum.layers, list);
    if (scene.hierarchy.root == no_index) return;
    cull_subtree(scene, frustum, Child::node(scene.hierarchy.root), frustum.all_planes, list);
}

}  // namespace sightline
#endif
