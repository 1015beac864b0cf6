#include "cpu/frustum/light_volumes.hpp"

#include <bit>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "cpu/frustum/light_reach.hpp"
#include "geometry/conversions.hpp"
#include "scene/world_box.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/frustum/light_volumes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/frustum/lanes-inl.hpp"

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
        const Floats slack = hn::Mul(hn::Add(distance, origin_distance), rounding);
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

void cull_in_reach(const SceneData& scene, const LightReach& light, std::uint32_t layers,
                   Child child, IdList& list) {
    const Hierarchy& tree = scene.hierarchy;
    if ((tree.group(child).summary.any_layers & layers) == 0) return;
    if (!child.is_leaf()) {
        const Node& node = tree.nodes[child.index()];
        for (LaneMask rest = test_boxes(light, node, node.boxes).touched; rest != 0;
             rest &= rest - 1) {
            cull_in_reach(scene, light, layers, node.children[std::countr_zero(rest)], list);
        }
        return;
    }
    const LeafLanes& lanes = tree.lanes[child.index()];
    const LanesInReach reach = test_boxes(light, tree.leaves[child.index()], lanes.boxes);
    LaneMask kept = reach.touched & lanes_in_layers(tree, child.index(), layers);
    for (LaneMask rest = kept & ~reach.centred; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        const InstanceRecord& instance = scene.instances[lanes.slots[lane]];
        kept &=
            ~(LaneMask{!light.may_touch(place_box(scene.local_box(instance), instance))} << lane);
    }
    append_lanes(scene, child.index(), kept, list);
}

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sightline {

HWY_EXPORT(cull_in_reach);

Result<void> cull_volume(const SceneData& scene, const SphereVolume& volume, std::uint32_t layers,
                         IdList& list) noexcept {
    const ConeVolume all_around{
        .apex = volume.centre, .range = volume.radius, .half_angle = std::numbers::pi_v<float>};
    return cull_volume(scene, all_around, layers, list);
}

Result<void> cull_volume(const SceneData& scene, const ConeVolume& volume, std::uint32_t layers,
                         IdList& list) noexcept {
    const auto invalid = [](const char* message) {
        return Error(ErrorCode::invalid_argument, message);
    };
    const glm::dvec3 apex = to_dvec3(volume.apex);
    const double length = glm::length(to_dvec3(volume.direction));
    if (!std::isfinite(apex.x + apex.y + apex.z)) {
        return invalid("the volume's centre or apex is not finite");
    }
    if (!(volume.range >= 0)) return invalid("the volume's radius or range must be 0 or more");
    if (!std::isfinite(length) || length == 0) {
        return invalid("the cone's direction must be finite and not zero");
    }
    if (!(volume.half_angle >= 0 && volume.half_angle <= std::numbers::pi_v<float>)) {
        return invalid("the cone's half_angle must be from 0 to pi radians");
    }

    const double angle = std::min(double{volume.half_angle}, std::numbers::pi);
    const LightReach light{apex, to_dvec3(volume.direction) / length, volume.range, std::cos(angle),
                           std::sin(angle)};
    append_unbounded(scene, layers, list);
    if (const std::uint32_t root = scene.hierarchy.root; root != no_index) {
        HWY_DYNAMIC_DISPATCH(cull_in_reach)(scene, light, layers, Child::node(root), list);
    }
    return {};
}

}  // namespace sightline
#endif
