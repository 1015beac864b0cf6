// Turns half-planes into the spans and masks of a strip. It is included once for each SIMD target.
#if defined(SIGHTLINE_SPANS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_SPANS_INL
#undef SIGHTLINE_SPANS_INL
#else
#define SIGHTLINE_SPANS_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "cpu/occlusion/depth_buffer.hpp"
#include "cpu/occlusion/screen_shapes.hpp"
#include "support/simd_ops-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
namespace ops = simd_ops::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, max_lanes>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;
using FloatVec = hn::Vec<Floats>;
using IntVec = hn::Vec<Ints>;
using WordVec = hn::Vec<Words>;
using FloatMask = hn::Mask<Floats>;

inline constexpr int lanes = static_cast<int>(hn::MaxLanes(Floats()));
/// The vectors that the rows of a strip fill.
inline constexpr int parts = block_side / lanes;

constexpr std::size_t first_row_of(std::size_t part) {
    return part * lanes;
}

HWY_INLINE FloatVec splat(float value) {
    return hn::Set(Floats(), value);
}

HWY_INLINE IntVec splat(int value) {
    return hn::Set(Ints(), value);
}

/// `first`, `first + 1` and so on.
HWY_INLINE IntVec count_from(int first) {
    alignas(64) static constexpr std::int32_t counting[max_lanes] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                                     8, 9, 10, 11, 12, 13, 14, 15};
    return hn::Add(hn::Load(Ints(), counting), splat(first));
}

HWY_INLINE FloatVec to_floats(IntVec values) {
    return hn::ConvertTo(Floats(), values);
}

/// Rounded twice, on every target.
HWY_INLINE FloatVec add_product(FloatVec sum, FloatVec a, FloatVec b) {
    return hn::Add(sum, hn::Mul(a, b));
}

HWY_INLINE FloatMask is_less(IntVec a, IntVec b) {
    return hn::RebindMask(Floats(), hn::Lt(a, b));
}

HWY_INLINE FloatMask is_between(IntVec values, int first, int end) {
    return hn::AndNot(is_less(values, splat(first)), is_less(values, splat(end)));
}

/// The block or the strip of a pixel, which is not negative.
HWY_INLINE int block_of(int pixel) {
    return static_cast<int>(static_cast<unsigned>(pixel) / block_side);
}

/// A bit for each lane.
HWY_INLINE std::uint32_t bits_of(FloatMask mask) {
    return ops::mask_bits(Floats(), mask);
}

HWY_INLINE bool any_of(FloatMask mask) {
    return ops::any_true(Floats(), mask);
}

/// Appends `first + step * bit` for each set bit, to a list with room for four more. A hot loop
/// should gather bits and leave this for later: where speculative store bypass is off, as in many
/// virtual machines, every load waits for the addresses of all stores before it.
HWY_INLINE void append(std::uint64_t bits, int first, int step, std::int32_t* list,
                       std::size_t& count) {
    std::int32_t* next = list + count;
    count += std::popcount(bits);
    do {
        for (int turn = 0; turn < 4; ++turn, bits &= bits - 1) {
            // The last bit spares a branch for when none is left.
            *next++ = first + step * std::countr_zero(bits | std::uint64_t{1} << 63);
        }
    } while (bits != 0);
}

HWY_INLINE IntVec load_pixels(const std::int16_t* pixels) {
    return hn::PromoteTo(Ints(), hn::Load(hn::Rebind<std::int16_t, Ints>(), pixels));
}

HWY_INLINE void store_pixels(IntVec values, std::int16_t* pixels) {
    const hn::Rebind<std::int16_t, Ints> narrow;
    hn::Store(hn::DemoteTo(narrow, values), narrow, pixels);
}

/// The first pixel past `x`, which is at least -0.5 and on the screen. A centre exactly on a bound
/// may go either way, since every bound has a margin.
HWY_INLINE IntVec pixel_after(FloatVec x) {
    // The sum's last bits are the nearest integer, sooner than a conversion gives it.
    const auto rounder = splat(0x1.8p23F);
    return hn::Sub(hn::BitCast(Ints(), hn::Add(hn::Add(x, splat(0.5F)), rounder)),
                   hn::BitCast(Ints(), rounder));
}

/// Narrows `left` and `right`, in the rows `y`, to a half-plane.
HWY_INLINE void cut(const HalfPlane& half, FloatVec y, FloatVec& left, FloatVec& right) {
    const auto shift = hn::Mul(hn::Sub(y, splat(half.anchor_y)), splat(half.slope));
    left = hn::Max(left, hn::Add(shift, splat(half.left)));
    right = hn::Min(right, hn::Add(shift, splat(half.right)));
}

struct PixelRange {
    int begin, end;
};

/// The bounds of a convex shape in all rows of a strip, before they are rounded to pixels.
struct RowBounds {
    FloatVec least, greatest;
    FloatVec y[parts], left[parts], right[parts];

    /// Rows past `last_row` repeat it. `columns` may be empty, but must not end before they begin.
    HWY_INLINE RowBounds(int top, int last_row, PixelRange columns)
        : least(splat(static_cast<float>(columns.begin) - 0.5F)),
          greatest(splat(static_cast<float>(columns.end) - 0.5F)) {
        for (int part = 0; part < parts; ++part) {
            y[part] = to_floats(hn::Min(count_from(top + part * lanes), splat(last_row)));
            left[part] = least;
            right[part] = greatest;
        }
    }

    HWY_INLINE void cut_by(const HalfPlane& half) {
        for (int part = 0; part < parts; ++part) cut(half, y[part], left[part], right[part]);
    }

    [[nodiscard]] HWY_INLINE IntVec begin(int part) const {
        return pixel_after(hn::Min(left[part], greatest));
    }
    [[nodiscard]] HWY_INLINE IntVec end(int part) const {
        return pixel_after(hn::Max(right[part], least));
    }
};

/// `RowSpans` while they are worked on.
struct Spans {
    HWY_INLINE Spans() {}  // An implicit one would lack the SIMD target.

    IntVec begins[parts], ends[parts];

    HWY_INLINE void store(RowSpans& spans) const {
        for (int part = 0; part < parts; ++part) {
            store_pixels(begins[part], &spans.begins[first_row_of(part)]);
            store_pixels(ends[part], &spans.ends[first_row_of(part)]);
        }
    }

    /// From the first pixel that any row has up to the last.
    [[nodiscard]] HWY_INLINE PixelRange extent() const {
        constexpr int nowhere = 1 << 20;
        auto least = splat(nowhere);
        auto greatest = splat(0);
        for (int part = 0; part < parts; ++part) {
            const auto filled = hn::Lt(begins[part], ends[part]);
            least = hn::Min(least, hn::IfThenElse(filled, begins[part], least));
            greatest = hn::Max(greatest, hn::IfThenElseZero(filled, ends[part]));
        }
        return {hn::GetLane(hn::MinOfLanes(Ints(), least)),
                hn::GetLane(hn::MaxOfLanes(Ints(), greatest))};
    }
};

/// For each row, the bits of the block at `left` from one of `pixels` on, which may lie outside it.
HWY_INLINE WordVec bits_from(const std::array<std::int16_t, block_side>& pixels, int part,
                             int left) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    // Only here is a shift by 32 or more known to give 0.
    const auto bit =
        hn::Max(hn::Sub(load_pixels(&pixels[first_row_of(part)]), splat(left)), splat(0));
    return hn::Shl(hn::Set(Words(), ~0U), hn::BitCast(Words(), bit));
#elif HWY_TARGET == HWY_SCALAR
    const int shift = std::max(pixels[part] - left, 0);
    return hn::Set(Words(), shift < block_side ? ~0U << shift : 0U);
#else
    // WebAssembly and SSE cannot shift each lane by its own count, so each byte is looked up. Two
    // parts share the first steps.
    alignas(16) static constexpr std::uint8_t from_bit[16] = {0xFF, 0xFE, 0xFC, 0xF8,
                                                              0xF0, 0xE0, 0xC0, 0x80};
    const hn::Repartition<std::uint8_t, Words> bytes;
    const hn::Repartition<std::int16_t, Words> shorts;
    const auto in_block = hn::Sub(hn::Load(shorts, &pixels[first_row_of(part & ~1)]),
                                  hn::Set(shorts, static_cast<std::int16_t>(left)));
    const auto bit = hn::Min(hn::Max(in_block, hn::Zero(shorts)), hn::Set(shorts, block_side));
    const auto twice = hn::Or(bit, hn::ShiftLeft<8>(bit));
    const auto in_word = part % 2 == 0 ? hn::InterleaveLower(shorts, twice, twice)
                                       : hn::InterleaveUpper(shorts, twice, twice);
    const auto in_byte =
        hn::SaturatedSub(hn::BitCast(bytes, in_word), hn::BitCast(bytes, splat(0x18100800)));
    return hn::BitCast(Words(), ops::look_up(bytes, from_bit, in_byte));
#endif
}

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
