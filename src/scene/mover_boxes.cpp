#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "geometry/view_setup.hpp"
#include "scene/mover_update.hpp"
#include "scene/world_box.hpp"
#include "support/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/mover_boxes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "scene/transform_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats determinant(const Basis& basis) {
    const auto& [x, y, z] = basis;
    return dot(
        x, {hn::NegMulAdd(y.z, z.y, hn::Mul(y.y, z.z)), hn::NegMulAdd(y.x, z.z, hn::Mul(y.z, z.x)),
            hn::NegMulAdd(y.y, z.x, hn::Mul(y.x, z.y))});
}

/// Asks for the share of an array that goes with one vector of a block.
template <typename Array>
HWY_INLINE void prefetch_share(const Array& array, std::uint32_t first) {
    constexpr std::size_t per_lane = sizeof(Array) / leaf_size;
    const std::byte* start = reinterpret_cast<const std::byte*>(&array) + first * per_lane;
    HWY_UNROLL(16)
    for (std::size_t at = 0; at < vector_lanes * per_lane; at += 64) hwy::Prefetch(start + at);
}

/// With more, their transforms are written past the cache, which spares reading the old ones.
constexpr std::uint32_t movers_in_cache = 1 << 17;

HWY_INLINE void copy_transforms(const Transform* from, Transform* to,
                                [[maybe_unused]] bool streams) {
#if HWY_TARGET != HWY_SCALAR && HWY_ARCH_X86_64
    const WordTag words;
    HWY_UNROLL(16)
    for (std::size_t word = 0; word < vector_lanes * sizeof(Transform) / 4; word += vector_lanes) {
        const auto vector = hn::LoadU(words, reinterpret_cast<const std::uint32_t*>(from) + word);
        std::uint32_t* const target = reinterpret_cast<std::uint32_t*>(to) + word;
        streams ? hn::Stream(vector, words, target) : hn::Store(vector, words, target);
    }
#else
    std::copy_n(from, vector_lanes, to);
#endif
}

/// The median of three movers' positions, so that one that is far away costs the others nothing.
HWY_INLINE DVec3 choose_origin(const Transform* transforms, std::uint32_t count) {
    DVec3 origin;
    for (int axis = 0; axis < 3; ++axis) {
        const double a = transforms[0].position[axis];
        const double b = transforms[count / 2].position[axis];
        const double c = transforms[count - 1].position[axis];
        const double median = std::max(std::min(a, b), std::min(std::max(a, b), c));
        origin[axis] = std::abs(median) < farthest_mover ? median : 0;
    }
    return origin;
}

}  // namespace

HWY_FLATTEN void refresh_mover_boxes_simd(SceneData& scene, std::uint32_t index,
                                          const Transform* source,
                                          std::span<const std::byte> upcoming) {
    const FloatTag floats;
    MoverBlock& block = scene.movers.blocks[index];
    MoverState& state = scene.movers.states[index];
    Leaf& leaf = scene.hierarchy.leaves[state.leaf];
    BoxLanes<leaf_size>& boxes = scene.hierarchy.lanes[state.leaf].boxes;
    const std::uint32_t count = leaf.count;
    const DVec3 origin = choose_origin(source, count);
    const bool copies = source != block.transforms.data();
    const bool streams = copies && scene.movers.count > movers_in_cache;

    const bool shares_box = state.local_boxes == LocalBoxes::shared;
    const Vec3 shared_centre = block.shared_box.centre;
    const Vec3 shared_half = half_of_aligned_box(block.shared_box);

    const bool has_next =
        index + 1 < scene.movers.states.size() && scene.movers.states[index + 1].leaf != no_index;
    const MoverBlock& next = has_next ? scene.movers.blocks[index + 1] : block;
    const std::uint32_t next_leaf = has_next ? scene.movers.states[index + 1].leaf : state.leaf;
    const BoxLanes<leaf_size>& next_boxes = scene.hierarchy.lanes[next_leaf].boxes;
    const std::size_t upcoming_stride = upcoming.size() / leaf_size;
    prefetch(scene.hierarchy.leaves[next_leaf]);
    prefetch(next.radii);
    prefetch(next.shared_box);

    const Floats infinity = splat(std::numeric_limits<float>::infinity());
    Triple low{infinity, infinity, infinity};
    Triple high{hn::Neg(infinity), hn::Neg(infinity), hn::Neg(infinity)};
    LaneMask negative = 0;
    LaneMask certain = 0;
    for (std::uint32_t first = 0; first < count; first += vector_lanes) {
        if (upcoming_stride != 0) {
            HWY_UNROLL(16)
            for (std::size_t lane = 0; lane < vector_lanes; ++lane)
                hwy::Prefetch(&upcoming[(first + lane) * upcoming_stride]);
        }
        if (!streams) prefetch_share(next.transforms, first);
        prefetch_share(next_boxes, first);
        if (!shares_box) prefetch_share(next.local_boxes, first);

        const Triple local_centre =
            shares_box ? splat(shared_centre) : load_triple(block.local_boxes.centre, first);
        const Triple local_half =
            shares_box ? splat(shared_half) : load_triple(block.local_boxes.half, first);
        const Transform* transforms = source + first;
        if (copies) copy_transforms(transforms, &block.transforms[first], streams);
        const auto [basis, offset] =
            load_transforms([transforms](std::size_t lane) { return transforms + lane; }, origin);
        const Triple centre = times(basis, local_centre, offset);
        const Triple lengths = column_sums(basis);
        const Floats reach = dot_add(lengths, local_half, dot(lengths, magnitudes(local_centre)));

        // As `store_box` pads a box with its slack, and once more for finding it in floats.
        const Floats size = hn::MulAdd(reach, splat(2), sum_of(magnitudes(centre)));
        const Floats padding = hn::Mul(size, splat(static_cast<float>(2 * host_rounding)));
        const Triple half = times(magnitudes(basis), local_half, {padding, padding, padding});
        // The addend makes up for squares that vanish.
        hn::Store(hn::Sqrt(dot_add(half, half, splat(1e-36F))), floats, &block.radii[first]);

        // A lane that is not finite does not matter: it is doubtful, so it will be taken out.
        const auto used = hn::FirstN(floats, count - first);
        const auto store = [&](int axis, Floats middle, Floats side, Floats& least,
                               Floats& greatest) HWY_ATTR {
            hn::Store(hn::IfThenElseZero(used, middle), floats, &boxes.centre[axis][first]);
            hn::Store(hn::IfThenElseZero(used, side), floats, &boxes.half[axis][first]);
            least = hn::IfThenElse(used, hn::Min(least, hn::Sub(middle, side)), least);
            greatest = hn::IfThenElse(used, hn::Max(greatest, hn::Add(middle, side)), greatest);
        };
        store(0, centre.x, half.x, low.x, high.x);
        store(1, centre.y, half.y, low.y, high.y);
        store(2, centre.z, half.z, low.z, high.z);

        const Floats volume = determinant(basis);
        const Floats rounding = hn::MulAdd(hn::Mul(lengths.x, hn::Mul(lengths.y, lengths.z)),
                                           splat(0x1p-20F), splat(1e-30F));
        const auto finite = hn::Lt(size, splat(farthest_mover));
        certain |= lanes_of(floats, hn::And(finite, hn::Gt(hn::Abs(volume), rounding)), first);
        negative |= lanes_of(floats, hn::Lt(volume, splat(0)), first);
    }
    const auto least = [&](Floats values)
                           HWY_ATTR { return hn::GetLane(hn::MinOfLanes(floats, values)); };
    const auto greatest = [&](Floats values)
                              HWY_ATTR { return hn::GetLane(hn::MaxOfLanes(floats, values)); };
    leaf.origin = origin;
    leaf.summary.extent = {
        {origin[0] + least(low.x), origin[1] + least(low.y), origin[2] + least(low.z)},
        {origin[0] + greatest(high.x), origin[1] + greatest(high.y), origin[2] + greatest(high.z)}};
    state.doubtful = ~certain | (negative ^ state.mirrored);
    state.stale_boxes = false;
}

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sightline {

HWY_EXPORT(refresh_mover_boxes_simd);

void refresh_mover_boxes(SceneData& scene, std::uint32_t block) noexcept {
    replace_mover_block(scene, block, scene.movers.blocks[block].transforms.data(), {});
}

void replace_mover_block(SceneData& scene, std::uint32_t block, const Transform* transforms,
                         std::span<const std::byte> upcoming) noexcept {
    HWY_DYNAMIC_DISPATCH(refresh_mover_boxes_simd)(scene, block, transforms, upcoming);
}

}  // namespace sightline
#endif
