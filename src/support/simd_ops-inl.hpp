// What WebAssembly does in one instruction, and Highway 1.0 lane by lane. It is included once for
// each SIMD target.
#if defined(SIGHTLINE_SIMD_OPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_SIMD_OPS_INL
#undef SIGHTLINE_SIMD_OPS_INL
#else
#define SIGHTLINE_SIMD_OPS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace sightline::simd_ops::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each of at most 16 lanes.
template <typename Tag>
HWY_INLINE std::uint32_t mask_bits([[maybe_unused]] Tag tag, hn::Mask<Tag> mask) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    return mask.raw;  // Through `StoreMaskBits`, it would stall in memory.
#elif HWY_TARGET == HWY_WASM
    return sizeof(hn::TFromD<Tag>) == 4 ? wasm_i32x4_bitmask(mask.raw)
                                        : wasm_i64x2_bitmask(mask.raw);
#else
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, mask, bytes.data());
    return bytes[0] | std::uint32_t{bytes[1]} << 8;
#endif
}

/// For a whole vector.
template <typename Tag>
HWY_INLINE bool any_true([[maybe_unused]] Tag tag, hn::Mask<Tag> mask) {
#if HWY_TARGET == HWY_WASM
    return wasm_v128_any_true(mask.raw);
#else
    return !hn::AllFalse(tag, mask);
#endif
}

/// The lanes of `table` in the given order.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> reorder(Tag tag, hn::Vec<Tag> table, const std::uint32_t* order) {
#if HWY_TARGET == HWY_WASM
    return {wasm_i8x16_swizzle(table.raw, hn::SetTableIndices(tag, order).raw)};
#else
    return hn::TableLookupLanes(table, hn::SetTableIndices(tag, order));
#endif
}

#if HWY_TARGET != HWY_SCALAR
/// Of 16 bytes, whose last must be 0. Any greater index gives 0 too.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> look_up(Tag tag, const std::uint8_t* table, hn::Vec<Tag> indices) {
#if HWY_TARGET == HWY_WASM
    return {wasm_i8x16_swizzle(hn::Load(tag, table).raw, indices.raw)};
#else
    return hn::TableLookupBytes(hn::LoadDup128(tag, table), hn::Min(indices, hn::Set(tag, 15)));
#endif
}
#endif

}  // namespace sightline::simd_ops::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
