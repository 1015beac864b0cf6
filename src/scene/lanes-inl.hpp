// Compiled once for each SIMD target, so its guard toggles with Highway's.
#if defined(SIGHTLINE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_LANES_INL
#undef SIGHTLINE_LANES_INL
#else
#define SIGHTLINE_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "scene/hierarchy.hpp"
#include "support/simd_ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace ops = simd_ops::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, node_size>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;

inline constexpr auto vector_lanes = static_cast<std::uint32_t>(hn::MaxLanes(FloatTag()));

inline constexpr std::uint32_t packed_lanes = std::min(vector_lanes, 8U);

/// The lanes of each mask, in order. Highway 1.0's own compression builds its table on each call.
alignas(32) inline constexpr auto packing_orders = [] {
    std::array<std::array<std::uint32_t, packed_lanes>, 1U << packed_lanes> orders{};
    for (std::uint32_t mask = 0; mask < orders.size(); ++mask) {
        std::size_t count = 0;
        for (std::uint32_t rest = mask; rest != 0; rest &= rest - 1) {
            orders[mask][count++] = static_cast<std::uint32_t>(std::countr_zero(rest));
        }
    }
    return orders;
}();

/// A vector's mask as the bits of the lanes from `first`.
template <typename Tag>
HWY_INLINE LaneMask lanes_of(Tag tag, hn::Mask<Tag> mask, std::uint32_t first) {
    return LaneMask{ops::mask_bits(tag, mask)} << first;
}

/// Three components of one vector of boxes.
struct Triple {
    Floats x, y, z;
};

template <std::size_t lanes>
HWY_INLINE Triple load_triple(const std::array<std::array<float, lanes>, 3>& components,
                              std::uint32_t first) {
    return {hn::Load(FloatTag(), &components[0][first]),
            hn::Load(FloatTag(), &components[1][first]),
            hn::Load(FloatTag(), &components[2][first])};
}

HWY_INLINE Floats splat(float value) {
    return hn::Set(FloatTag(), value);
}

HWY_INLINE Triple splat(const Vec3& vector) {
    return {splat(vector[0]), splat(vector[1]), splat(vector[2])};
}

/// `dot(a, b) + addend`
HWY_INLINE Floats dot_add(const Triple& a, const Triple& b, Floats addend) {
    return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, hn::MulAdd(a.z, b.z, addend)));
}

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
