#include "frustum/light_volumes.hpp"

#include <bit>
#include <glm/geometric.hpp>

#include "geometry/conversions.hpp"
#include "scene/world_box.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "frustum/light_volumes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "scene/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::HWY_NAMESPACE {
namespace {

struct LanesInReach {
    LaneMask touched = 0;
    LaneMask centred = 0;  ///< The centre is lit, so the instance is kept whatever its shape.
};

HWY_INLINE Floats length_of(const Triple& vector) {
    return hn::Sqrt(dot_add(vector, vector, splat(0)));
}

/// The range against each box, and the cone against the sphere around it.
template <std::uint32_t lanes>
LanesInReach test_boxes(const LightReach& light, const Group& group, const BoxLanes<lanes>& boxes) {
    const FloatTag floats;
    const glm::dvec3 offset = to_dvec3(group.origin) - light.apex;
    const Triple origin = splat(to_floats(offset));
    const Triple axis = splat(to_floats(light.axis));
    const Floats range = splat(static_cast<float>(light.range));
    const Floats rounding = splat(static_cast<float>(4 * host_rounding));
    const Floats origin_distance = splat(static_cast<float>(glm::length(offset)));

    LanesInReach result;
    for (std::uint32_t first = 0; first < group.count; first += vector_lanes) {
        const Triple local = load_triple(boxes.centre, first);
        const Triple half = load_triple(boxes.half, first);
        const Triple centre{hn::Add(local.x, origin.x), hn::Add(local.y, origin.y),
                            hn::Add(local.z, origin.z)};
        const Floats distance = length_of(centre);
        const Floats slack = hn::MulAdd(hn::Add(distance, origin_distance), rounding,
                                        splat(static_cast<float>(light.slack)));
        const Triple gap{hn::ZeroIfNegative(hn::Sub(hn::Abs(centre.x), half.x)),
                         hn::ZeroIfNegative(hn::Sub(hn::Abs(centre.y), half.y)),
                         hn::ZeroIfNegative(hn::Sub(hn::Abs(centre.z), half.z))};

        const Floats along = dot_add(centre, axis, splat(0));
        const Floats off_axis = length_of({hn::NegMulAdd(axis.x, along, centre.x),
                                           hn::NegMulAdd(axis.y, along, centre.y),
                                           hn::NegMulAdd(axis.z, along, centre.z)});
        const Floats past_cone =
            hn::NegMulAdd(along, splat(static_cast<float>(light.sine)),
                          hn::Mul(off_axis, splat(static_cast<float>(light.cosine))));

        const auto missed = hn::Or(hn::Gt(length_of(gap), hn::Add(range, slack)),
                                   hn::Gt(past_cone, hn::Add(length_of(half), slack)));
        const auto centred =
            hn::And(hn::Lt(hn::Add(distance, slack), range), hn::Lt(past_cone, hn::Neg(slack)));
        result.touched |= lanes_of(floats, hn::Not(missed), first);
        result.centred |= lanes_of(floats, centred, first);
    }
    result.touched &= first_lanes(group.count);
    return result;
}

}  // namespace

LaneMask children_in_reach_simd(const LightReach& light, const Node& node) {
    return test_boxes(light, node, node.boxes).touched;
}

LaneMask lanes_in_reach_simd(const SceneData& scene, const LightReach& light, std::uint32_t leaf,
                             LaneMask kept) {
    const LeafLanes& lanes = scene.hierarchy.lanes[leaf];
    const LanesInReach reach = test_boxes(light, scene.hierarchy.leaves[leaf], lanes.boxes);
    kept &= reach.touched;
    for (LaneMask rest = kept & ~reach.centred; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        const InstanceRecord& instance = scene.instances[lanes.slots[lane]];
        const WorldBox box = place_box(scene.local_box(instance), instance);
        kept &= ~(LaneMask{!light.may_touch(box.centre, box.half_axes, box.slack)} << lane);
    }
    return kept;
}

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sightline {

HWY_EXPORT(children_in_reach_simd);
HWY_EXPORT(lanes_in_reach_simd);

LaneMask children_in_reach(const LightReach& light, const Node& node) noexcept {
    return HWY_DYNAMIC_DISPATCH(children_in_reach_simd)(light, node);
}

LaneMask lanes_in_reach(const SceneData& scene, const LightReach& light, std::uint32_t leaf,
                        LaneMask lanes) noexcept {
    return HWY_DYNAMIC_DISPATCH(lanes_in_reach_simd)(scene, light, leaf, lanes);
}

namespace {

void cull_in_reach(const SceneData& scene, const LightReach& light, LayerMask layers, Child child,
                   IdList& list) noexcept {
    const Hierarchy& tree = scene.hierarchy;
    if ((tree.group(child).summary.any_layers & layers) == 0) return;
    if (child.is_leaf()) {
        const LaneMask lanes = lanes_in_layers(tree, child.index(), layers);
        append_lanes(scene, child.index(), lanes_in_reach(scene, light, child.index(), lanes),
                     list);
        return;
    }
    const Node& node = tree.nodes[child.index()];
    for (LaneMask rest = children_in_reach(light, node); rest != 0; rest &= rest - 1) {
        cull_in_reach(scene, light, layers, node.children[std::countr_zero(rest)], list);
    }
}

}  // namespace

Result<void> cull_volume(const SceneData& scene, const SphereVolume& volume, std::uint32_t layers,
                         IdList& list) noexcept {
    return cull_volume(scene, as_cone(volume), layers, list);
}

Result<void> cull_volume(const SceneData& scene, const ConeVolume& volume, std::uint32_t layers,
                         IdList& list) noexcept {
    const Result<LightReach> light = LightReach::of(volume);
    if (!light) return light.error();
    append_unbounded(scene, layers_for_both(layers), list);
    if (const std::uint32_t root = scene.hierarchy.root; root != no_index) {
        cull_in_reach(scene, *light, layers_for_both(layers), Child::node(root), list);
    }
    return {};
}

}  // namespace sightline
#endif
