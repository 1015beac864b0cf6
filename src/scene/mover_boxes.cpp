#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "geometry/view_setup.hpp"
#include "scene/mover_update.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/mover_boxes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "scene/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::HWY_NAMESPACE {
namespace {

/// One vector of transforms, by component.
struct TransformLanes {
    Triple x, y, z;  ///< The columns of the basis.
    Triple offset;   ///< From the leaf's origin.
};

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE TransformLanes load_transforms(const Transform* transform, const DVec3& origin) {
    const std::array<float, 9>& basis = transform->basis;
    const auto offset = [&](int axis) {
        return static_cast<float>(transform->position[axis] - origin[axis]);
    };
    return {splat({basis[0], basis[1], basis[2]}), splat({basis[3], basis[4], basis[5]}),
            splat({basis[6], basis[7], basis[8]}), splat({offset(0), offset(1), offset(2)})};
}

#else

/// Fills each 16 bytes of a vector from one transform, and goes on `step` transforms later.
template <std::size_t step, typename Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const Transform* first, std::size_t byte) {
    using Lane = hn::TFromD<Tag>;
    constexpr std::size_t blocks = hn::MaxLanes(Tag()) * sizeof(Lane) / 16;
    if constexpr (blocks == 1) {
        return hn::LoadU(
            tag, reinterpret_cast<const Lane*>(reinterpret_cast<const std::byte*>(first) + byte));
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks<step>(half, first + step * blocks / 2, byte),
                           load_blocks<step>(half, first, byte));
    }
}

struct Quad {
    Floats a, b, c, d;
};

/// Four numbers of each basis, from the element `start`.
HWY_INLINE Quad load_quad(const Transform* first, std::size_t start) {
    const FloatTag floats;
    const auto row = [&](int index) {
        return load_blocks<4>(floats, first + index, start * sizeof(float));
    };
    const Floats low_even = hn::InterleaveLower(floats, row(0), row(2));
    const Floats low_odd = hn::InterleaveLower(floats, row(1), row(3));
    const Floats high_even = hn::InterleaveUpper(floats, row(0), row(2));
    const Floats high_odd = hn::InterleaveUpper(floats, row(1), row(3));
    return {hn::InterleaveLower(floats, low_even, low_odd),
            hn::InterleaveUpper(floats, low_even, low_odd),
            hn::InterleaveLower(floats, high_even, high_odd),
            hn::InterleaveUpper(floats, high_even, high_odd)};
}

template <int axis>
HWY_INLINE Floats load_offsets(const Transform* first, const DVec3& origin) {
#if HWY_HAVE_FLOAT64
    const hn::Repartition<double, FloatTag> doubles;
    const auto half_from = [&](const Transform* from) {
        constexpr std::size_t byte =
            offsetof(Transform, position) + (axis == 2 ? sizeof(double) : 0);
        const auto even = load_blocks<2>(doubles, from, byte);
        const auto odd = load_blocks<2>(doubles, from + 1, byte);
        const auto positions = axis == 0 ? hn::InterleaveLower(doubles, even, odd)
                                         : hn::InterleaveUpper(doubles, even, odd);
        return hn::DemoteTo(hn::Half<FloatTag>(),
                            hn::Sub(positions, hn::Set(doubles, origin[axis])));
    };
    return hn::Combine(FloatTag(), half_from(first + vector_lanes / 2), half_from(first));
#else
    std::array<float, vector_lanes> offsets;
    for (std::uint32_t lane = 0; lane < vector_lanes; ++lane) {
        offsets[lane] = static_cast<float>(first[lane].position[axis] - origin[axis]);
    }
    return hn::LoadU(FloatTag(), offsets.data());
#endif
}

HWY_INLINE TransformLanes load_transforms(const Transform* first, const DVec3& origin) {
    const Quad low = load_quad(first, 0);
    const Quad high = load_quad(first, 4);
    return {{low.a, low.b, low.c},
            {low.d, high.a, high.b},
            {high.c, high.d, load_quad(first, 5).d},
            {load_offsets<0>(first, origin), load_offsets<1>(first, origin),
             load_offsets<2>(first, origin)}};
}

#endif

HWY_INLINE Triple magnitudes(const Triple& vector) {
    return {hn::Abs(vector.x), hn::Abs(vector.y), hn::Abs(vector.z)};
}

HWY_INLINE Floats sum_of(const Triple& vector) {
    return hn::Add(hn::Add(vector.x, vector.y), vector.z);
}

/// `x * factors.x + y * factors.y + z * factors.z + addend`
HWY_INLINE Triple combine(const Triple& x, const Triple& y, const Triple& z, const Triple& factors,
                          const Triple& addend) {
    return {dot_add({x.x, y.x, z.x}, factors, addend.x),
            dot_add({x.y, y.y, z.y}, factors, addend.y),
            dot_add({x.z, y.z, z.z}, factors, addend.z)};
}

HWY_INLINE Floats determinant(const Triple& x, const Triple& y, const Triple& z) {
    const Triple cross{hn::NegMulAdd(y.z, z.y, hn::Mul(y.y, z.z)),
                       hn::NegMulAdd(y.x, z.z, hn::Mul(y.z, z.x)),
                       hn::NegMulAdd(y.y, z.x, hn::Mul(y.x, z.y))};
    return dot_add(x, cross, splat(0));
}

/// The median of three movers' positions, so that one that is far away costs the others nothing.
HWY_INLINE DVec3 choose_origin(const MoverBlock& block, std::uint32_t count) {
    DVec3 origin;
    for (int axis = 0; axis < 3; ++axis) {
        const double a = block.transforms[0].position[axis];
        const double b = block.transforms[count / 2].position[axis];
        const double c = block.transforms[count - 1].position[axis];
        const double median = std::max(std::min(a, b), std::min(std::max(a, b), c));
        origin[axis] = std::abs(median) < farthest_mover ? median : 0;
    }
    return origin;
}

}  // namespace

void refresh_mover_boxes_simd(SceneData& scene, std::uint32_t index) {
    const FloatTag floats;
    const MoverBlock& block = scene.movers.blocks[index];
    MoverState& state = scene.movers.states[index];
    Leaf& leaf = scene.hierarchy.leaves[state.leaf];
    BoxLanes<leaf_size>& boxes = scene.hierarchy.lanes[state.leaf].boxes;
    const std::uint32_t count = leaf.count;
    const DVec3 origin = choose_origin(block, count);

    const Floats infinity = splat(std::numeric_limits<float>::infinity());
    Triple low{infinity, infinity, infinity};
    Triple high{hn::Neg(infinity), hn::Neg(infinity), hn::Neg(infinity)};
    LaneMask negative = 0;
    LaneMask certain = 0;
    for (std::uint32_t first = 0; first < count; first += vector_lanes) {
        const auto load_local = [&](const auto& components) {
            return state.one_local_box
                       ? splat({components[0][0], components[1][0], components[2][0]})
                       : load_triple(components, first);
        };
        const Triple local_centre = load_local(block.local_boxes.centre);
        const Triple local_half = load_local(block.local_boxes.half);
        const auto [x, y, z, offset] = load_transforms(&block.transforms[first], origin);
        const Triple centre = combine(x, y, z, local_centre, offset);
        const Triple lengths{sum_of(magnitudes(x)), sum_of(magnitudes(y)), sum_of(magnitudes(z))};
        const Floats reach =
            dot_add(lengths, local_half, dot_add(lengths, magnitudes(local_centre), splat(0)));

        // As `store_box` pads a box with its slack, and once more for finding it in floats.
        const Floats size = hn::MulAdd(reach, splat(2), sum_of(magnitudes(centre)));
        const Floats padding = hn::Mul(size, splat(static_cast<float>(2 * host_rounding)));
        const Triple half = combine(magnitudes(x), magnitudes(y), magnitudes(z), local_half,
                                    {padding, padding, padding});

        const auto finite =
            hn::And(hn::FirstN(floats, count - first), hn::Lt(size, splat(farthest_mover)));
        const auto store = [&](int axis, Floats middle, Floats radius, Floats& least,
                               Floats& greatest) {
            hn::Store(hn::IfThenElseZero(finite, middle), floats, &boxes.centre[axis][first]);
            hn::Store(hn::IfThenElseZero(finite, radius), floats, &boxes.half[axis][first]);
            least = hn::IfThenElse(finite, hn::Min(least, hn::Sub(middle, radius)), least);
            greatest = hn::IfThenElse(finite, hn::Max(greatest, hn::Add(middle, radius)), greatest);
        };
        store(0, centre.x, half.x, low.x, high.x);
        store(1, centre.y, half.y, low.y, high.y);
        store(2, centre.z, half.z, low.z, high.z);

        const Floats volume = determinant(x, y, z);
        const Floats rounding = hn::MulAdd(hn::Mul(lengths.x, hn::Mul(lengths.y, lengths.z)),
                                           splat(0x1p-20F), splat(1e-30F));
        certain |= lanes_of(floats, hn::And(finite, hn::Gt(hn::Abs(volume), rounding)), first);
        negative |= lanes_of(floats, hn::Lt(volume, splat(0)), first);
    }
    const auto least = [&](Floats values) { return hn::GetLane(hn::MinOfLanes(floats, values)); };
    const auto greatest = [&](Floats values) {
        return hn::GetLane(hn::MaxOfLanes(floats, values));
    };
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
    HWY_DYNAMIC_DISPATCH(refresh_mover_boxes_simd)(scene, block);
}

}  // namespace sightline
#endif
