// Turns half-planes into the pixel masks of tiles. It is included once for each SIMD target.
#if defined(SIGHTLINE_SPANS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_SPANS_INL
#undef SIGHTLINE_SPANS_INL
#else
#define SIGHTLINE_SPANS_INL
#endif

#include <hwy/highway.h>

#include "cpu/occlusion/depth_buffer.hpp"
#include "cpu/occlusion/screen_shapes.hpp"

// The namespace keeps these helpers apart from those of the frustum's kernels.
HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, max_lanes>;
using Ints = hn::RebindToSigned<Floats>;
using Words = hn::RebindToUnsigned<Floats>;
using FloatVec = hn::Vec<Floats>;
using IntVec = hn::Vec<Ints>;
using WordVec = hn::Vec<Words>;

inline constexpr int lanes = static_cast<int>(hn::MaxLanes(Floats()));

HWY_INLINE FloatVec splat(float value) {
    return hn::Set(Floats(), value);
}

HWY_INLINE IntVec splat(int value) {
    return hn::Set(Ints(), value);
}

/// `first`, `first + 1` and so on.
HWY_INLINE IntVec count_from(int first) {
    alignas(32) static constexpr std::int32_t counting[max_lanes] = {0, 1, 2, 3, 4, 5, 6, 7};
    return hn::Add(hn::Load(Ints(), counting), splat(first));
}

/// The first pixel of each tile from `tile` on, within its block.
HWY_INLINE IntVec tile_lefts(int tile) {
    return hn::ShiftLeft<3>(hn::And(count_from(tile), splat(tiles_across - 1)));
}

HWY_INLINE IntVec tile_tops(int tile) {
    return hn::AndNot(splat(tiles_across - 1), count_from(tile));
}

/// What a plane gains from the first pixel of a block to each of its tiles, plus `within_tile`.
struct TileGains {
    alignas(32) float gains[tiles_in_block];

    HWY_INLINE void fill(const DepthPlane& plane, float within_tile) {
        for (int tile = 0; tile < tiles_in_block; tile += lanes) {
            const auto x = hn::Mul(hn::ConvertTo(Floats(), tile_lefts(tile)), splat(plane.per_x));
            const auto y = hn::Mul(hn::ConvertTo(Floats(), tile_tops(tile)), splat(plane.per_y));
            hn::Store(hn::Add(hn::Add(x, y), splat(within_tile)), Floats(), gains + tile);
        }
    }

    [[nodiscard]] HWY_INLINE FloatVec at(float block_nearness, int tile) const {
        return hn::Add(splat(block_nearness), hn::Load(Floats(), gains + tile));
    }
};

/// Narrows `left` and `right`, in the rows `y`, to a half-plane.
HWY_INLINE void cut(const HalfPlane& half, FloatVec y, FloatVec& left, FloatVec& right) {
    const auto shift = hn::Mul(hn::Sub(y, splat(half.anchor_y)), splat(half.slope));
    left = hn::Max(left, hn::Add(shift, splat(half.left)));
    right = hn::Min(right, hn::Add(shift, splat(half.right)));
}

struct PixelRange {
    int begin, end;
};

/// The bounds of a convex shape in all rows of a block, before they are rounded to pixels.
struct RowBounds {
    static constexpr int vectors = block_side / lanes;

    FloatVec y[vectors], left[vectors], right[vectors];

    /// Rows past `last_row` repeat it.
    HWY_INLINE RowBounds(int top, int last_row, float least, float greatest) {
        for (int part = 0; part < vectors; ++part) {
            const auto rows = hn::Min(count_from(top + part * lanes), splat(last_row));
            y[part] = hn::ConvertTo(Floats(), rows);
            left[part] = splat(least);
            right[part] = splat(greatest);
        }
    }

    HWY_INLINE void cut_by(const HalfPlane& half) {
        for (int part = 0; part < vectors; ++part) cut(half, y[part], left[part], right[part]);
    }
};

/// The pixels of a shape in one row of blocks: from `begins[row]` up to `ends[row]`. Four rows
/// hold four tiles of a block, so `first` and `last` bound both the rows and the tiles in use.
struct Spans {
    static constexpr int nowhere = 1 << 20;

    alignas(32) std::int32_t begins[block_side];
    alignas(32) std::int32_t ends[block_side];
    int first, last;

    HWY_INLINE void choose_rows(int top, int bottom) {
        first = std::max(top, 0) & -max_lanes;
        last = std::min(bottom, block_side - 1) | (max_lanes - 1);
    }

    /// The first pixel past `x`, which is at least -1. A centre exactly on a bound may go either
    /// way, since every bound has a margin.
    static HWY_INLINE IntVec pixel_after(FloatVec x) {
        return hn::ConvertTo(Ints(), hn::Add(x, splat(1.0F)));
    }

    HWY_INLINE void store(int row, IntVec begin, IntVec end) {
        hn::Store(begin, Ints(), begins + row);
        hn::Store(end, Ints(), ends + row);
    }

    /// From the first pixel that any row has up to the last.
    [[nodiscard]] HWY_INLINE PixelRange extent() const {
        auto least = splat(nowhere);
        auto greatest = splat(0);
        for (int row = 0; row < block_side; row += lanes) {
            const auto begin = hn::Load(Ints(), begins + row);
            const auto end = hn::Load(Ints(), ends + row);
            const auto filled = hn::Lt(begin, end);
            least = hn::Min(least, hn::IfThenElse(filled, begin, least));
            greatest = hn::Max(greatest, hn::IfThenElseZero(filled, end));
        }
        return {hn::GetLane(hn::MinOfLanes(Ints(), least)),
                hn::GetLane(hn::MaxOfLanes(Ints(), greatest))};
    }

    /// The masks of the tiles from `tile` on, in the block that starts at pixel `block_left`.
    [[nodiscard]] HWY_INLINE WordVec tile_masks(int block_left, int tile) const {
#if HWY_TARGET == HWY_SCALAR
        std::uint32_t mask = 0;
        for (int row = 0; row < tile_height; ++row) {
            const std::uint32_t bits = hn::GetLane(row_masks(block_left, (tile & -4) + row));
            mask |= (bits >> (tile & 3) * tile_width & 0xFFU) << row * tile_width;
        }
        return hn::Set(Words(), mask);
#else
        alignas(16) static constexpr std::uint8_t transposed[16] = {0, 4, 8,  12, 1, 5, 9,  13,
                                                                    2, 6, 10, 14, 3, 7, 11, 15};
        const hn::Repartition<std::uint8_t, Words> bytes;
        const auto rows = hn::BitCast(bytes, row_masks(block_left, tile));
        return hn::BitCast(Words(), hn::TableLookupBytes(rows, hn::LoadDup128(bytes, transposed)));
#endif
    }

private:
    [[nodiscard]] HWY_INLINE WordVec row_masks(int block_left, int row) const {
        return hn::AndNot(bits_from(ends + row, block_left), bits_from(begins + row, block_left));
    }

    static HWY_INLINE WordVec bits_from(const std::int32_t* pixels, int block_left) {
        const auto bit = hn::Max(hn::Sub(hn::Load(Ints(), pixels), splat(block_left)), splat(0));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
        // Only here is a shift by 32 or more known to give 0.
        return hn::Shl(hn::Set(Words(), ~0U), hn::BitCast(Words(), bit));
#else
        const auto shift = hn::BitCast(Words(), hn::Min(bit, splat(block_side - 1)));
        const auto within = hn::RebindMask(Words(), hn::Lt(bit, splat(block_side)));
        return hn::IfThenElseZero(within, hn::Shl(hn::Set(Words(), ~0U), shift));
#endif
    }
};

/// The first block of a row, from `column` on, whose floor is not nearer than `nearest`; or some
/// column past `last`.
HWY_INLINE int next_doubtful(const float* floors, int column, int last, float nearest) {
    for (; column <= last; column += lanes) {
        const auto doubtful = hn::Le(hn::LoadU(Floats(), floors + column), splat(nearest));
        const auto lane = static_cast<int>(hn::FindFirstTrue(Floats(), doubtful));
        if (lane >= 0) return column + lane;
    }
    return column;
}

HWY_INLINE hn::Mask<Floats> is_zero(WordVec bits) {
    return hn::RebindMask(Floats(), hn::Eq(bits, hn::Zero(Words())));
}

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
