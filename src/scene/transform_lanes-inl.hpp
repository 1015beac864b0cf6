// Compiled once for each SIMD target, so its guard toggles with Highway's.
#if defined(SIGHTLINE_TRANSFORM_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_TRANSFORM_LANES_INL
#undef SIGHTLINE_TRANSFORM_LANES_INL
#else
#define SIGHTLINE_TRANSFORM_LANES_INL
#endif

#include <cstddef>
#include <cstring>
#include <utility>

#include "scene/lanes-inl.hpp"

// Loads a vector's worth of transforms or boxes by component. `at(lane)` points to each.

HWY_BEFORE_NAMESPACE();
namespace sightline::HWY_NAMESPACE {

struct Quad {
    Floats a, b, c, d;
};

#if HWY_TARGET != HWY_SCALAR

/// Fills each 16 bytes of a vector from one object, and goes on `step` objects later.
template <std::size_t step, typename Tag, typename At>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const At& at, std::size_t first, std::size_t byte) {
    using Lane = hn::TFromD<Tag>;
    constexpr std::size_t blocks = hn::MaxLanes(Tag()) * sizeof(Lane) / 16;
    if constexpr (blocks == 1) {
        return hn::LoadU(tag, reinterpret_cast<const Lane*>(
                                  reinterpret_cast<const std::byte*>(at(first)) + byte));
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_blocks<step>(half, at, first + step * blocks / 2, byte),
                           load_blocks<step>(half, at, first, byte));
    }
}

#endif

/// Four floats of each object, from its float number `start`.
template <typename At>
HWY_INLINE Quad load_quad(const At& at, std::size_t start) {
#if HWY_TARGET == HWY_SCALAR
    std::array<float, 4> values;
    std::memcpy(values.data(), reinterpret_cast<const std::byte*>(at(0)) + start * sizeof(float),
                sizeof values);
    return {splat(values[0]), splat(values[1]), splat(values[2]), splat(values[3])};
#else
    const FloatTag floats;
    const std::size_t byte = start * sizeof(float);
    const Floats row0 = load_blocks<4>(floats, at, 0, byte);
    const Floats row1 = load_blocks<4>(floats, at, 1, byte);
    const Floats row2 = load_blocks<4>(floats, at, 2, byte);
    const Floats row3 = load_blocks<4>(floats, at, 3, byte);
    const Floats low_even = hn::InterleaveLower(floats, row0, row2);
    const Floats low_odd = hn::InterleaveLower(floats, row1, row3);
    const Floats high_even = hn::InterleaveUpper(floats, row0, row2);
    const Floats high_odd = hn::InterleaveUpper(floats, row1, row3);
    return {hn::InterleaveLower(floats, low_even, low_odd),
            hn::InterleaveUpper(floats, low_even, low_odd),
            hn::InterleaveLower(floats, high_even, high_odd),
            hn::InterleaveUpper(floats, high_even, high_odd)};
#endif
}

/// The second half of each transform: the basis's last number, then the position less `origin`.
template <typename At>
HWY_INLINE Quad load_second_halves(const At& at, const DVec3& origin) {
    const FloatTag floats;
#if HWY_TARGET != HWY_SCALAR && HWY_HAVE_FLOAT64 && !HWY_ARCH_X86_32
    static_assert(offsetof(Transform, position) == 40);
    const hn::Repartition<double, FloatTag> doubles;
    const auto load = [&](std::size_t first, std::size_t byte) HWY_ATTR {
        const auto even = load_blocks<2>(doubles, at, first, byte);
        const auto odd = load_blocks<2>(doubles, at, first + 1, byte);
        return std::pair(hn::InterleaveLower(doubles, even, odd),
                         hn::InterleaveUpper(doubles, even, odd));
    };
    const auto [low_last, low_x] = load(0, 32);
    const auto [low_y, low_z] = load(0, 48);
    const auto [high_last, high_x] = load(vector_lanes / 2, 32);
    const auto [high_y, high_z] = load(vector_lanes / 2, 48);
    const auto offsets = [&](int axis, auto low, auto high) HWY_ATTR {
        const hn::Half<FloatTag> half;
        const auto start = hn::Set(doubles, origin[axis]);
        return hn::Combine(floats, hn::DemoteTo(half, hn::Sub(high, start)),
                           hn::DemoteTo(half, hn::Sub(low, start)));
    };
    return {hn::ConcatEven(floats, hn::BitCast(floats, high_last), hn::BitCast(floats, low_last)),
            offsets(0, low_x, high_x), offsets(1, low_y, high_y), offsets(2, low_z, high_z)};
#else
    std::array<std::array<float, vector_lanes>, 4> values;
    for (std::uint32_t lane = 0; lane < vector_lanes; ++lane) {
        values[0][lane] = at(lane)->basis[8];
        for (int axis = 0; axis < 3; ++axis)
            values[axis + 1][lane] = static_cast<float>(at(lane)->position[axis] - origin[axis]);
    }
    return {hn::LoadU(floats, values[0].data()), hn::LoadU(floats, values[1].data()),
            hn::LoadU(floats, values[2].data()), hn::LoadU(floats, values[3].data())};
#endif
}

HWY_INLINE Triple magnitudes(const Triple& vector) {
    return {hn::Abs(vector.x), hn::Abs(vector.y), hn::Abs(vector.z)};
}

HWY_INLINE Floats sum_of(const Triple& vector) {
    return hn::Add(hn::Add(vector.x, vector.y), vector.z);
}

HWY_INLINE Floats dot(const Triple& a, const Triple& b) {
    return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, hn::Mul(a.z, b.z)));
}

/// Three columns.
struct Basis {
    Triple x, y, z;
};

HWY_INLINE Basis magnitudes(const Basis& basis) {
    return {magnitudes(basis.x), magnitudes(basis.y), magnitudes(basis.z)};
}

/// `basis * vector + addend`
HWY_INLINE Triple times(const Basis& basis, const Triple& vector, const Triple& addend) {
    const auto& [x, y, z] = basis;
    return {dot_add({x.x, y.x, z.x}, vector, addend.x), dot_add({x.y, y.y, z.y}, vector, addend.y),
            dot_add({x.z, y.z, z.z}, vector, addend.z)};
}

/// The sum of the magnitudes in each column.
HWY_INLINE Triple column_sums(const Basis& basis) {
    return {sum_of(magnitudes(basis.x)), sum_of(magnitudes(basis.y)), sum_of(magnitudes(basis.z))};
}

struct TransformLanes {
    Basis basis;
    Triple offset;  ///< From some origin.
};

template <typename At>
HWY_INLINE TransformLanes load_transforms(const At& at, const DVec3& origin) {
    const Quad low = load_quad(at, 0);
    const Quad high = load_quad(at, 4);
    const Quad rest = load_second_halves(at, origin);
    return {{{low.a, low.b, low.c}, {low.d, high.a, high.b}, {high.c, high.d, rest.a}},
            {rest.b, rest.c, rest.d}};
}

struct OrientedBoxLanes {
    Triple centre;
    Basis half_axes;
};

template <typename At>
HWY_INLINE OrientedBoxLanes load_boxes(const At& at) {
    const Quad low = load_quad(at, 0);
    const Quad middle = load_quad(at, 4);
    const Quad high = load_quad(at, 8);
    return {{low.a, low.b, low.c},
            {{low.d, middle.a, middle.b}, {middle.c, middle.d, high.a}, {high.b, high.c, high.d}}};
}

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
