// Tests of occludees against the depth buffer. It is included once for each SIMD target.
#if defined(SIGHTLINE_DEPTH_TESTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_DEPTH_TESTS_INL
#undef SIGHTLINE_DEPTH_TESTS_INL
#else
#define SIGHTLINE_DEPTH_TESTS_INL
#endif

#include <bit>

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/project_boxes-inl.hpp"
#include "cpu/occlusion/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

/// `rect` is relative to the block.
HWY_INLINE bool floors_hide(const Block& block, const PixelRect& rect, float nearest) {
    const auto x = [&](int tile) {
        return hn::And(hn::Gt(tile_lefts(tile), splat(rect.left - tile_width)),
                       hn::Lt(tile_lefts(tile), splat(rect.right + 1)));
    };
    const auto y = [&](int tile) {
        return hn::And(hn::Gt(tile_tops(tile), splat(rect.top - tile_height)),
                       hn::Lt(tile_tops(tile), splat(rect.bottom + 1)));
    };
    auto shows = hn::FirstN(Floats(), 0);
    for (int tile = 0; tile < tiles_in_block; tile += lanes) {
        const auto touched = hn::RebindMask(Floats(), hn::And(x(tile), y(tile)));
        const auto behind = hn::Le(hn::Load(Floats(), &block.floor[tile]), splat(nearest));
        shows = hn::Or(shows, hn::And(touched, behind));
    }
    return hn::AllFalse(Floats(), shows);
}

HWY_INLINE bool rect_is_hidden(const DepthBuffer& buffer, const PixelRect& rect, float nearest) {
    const int first = rect.left / block_side;
    const int last = rect.right / block_side;
    for (int row = rect.top / block_side; row <= rect.bottom / block_side; ++row) {
        const int start = row * buffer.stride;
        const float* floors = &buffer.block_floors[start];
        for (int column = next_doubtful(floors, first, last, nearest); column <= last;
             column = next_doubtful(floors, column + 1, last, nearest)) {
            if (buffer.states[start + column] == BlockState::empty) return false;
            const int x = column * block_side;
            const int y = row * block_side;
            const PixelRect within{rect.left - x, rect.top - y, rect.right - x, rect.bottom - y};
            if (!floors_hide(buffer.blocks[start + column], within, nearest)) return false;
        }
    }
    return true;
}

HWY_NOINLINE bool hides_rect(const DepthBuffer& buffer, const PixelRect& rect, float nearest) {
    return rect_is_hidden(buffer, rect, nearest);
}

/// A bit for each box, from `lane` on, that spans at most 2x2 blocks and is behind them all. Most
/// hidden instances are settled here, without a branch to mispredict.
HWY_INLINE std::uint64_t small_and_hidden(const DepthBuffer& buffer, const ScreenBoxes& boxes,
                                          int lane) {
    const auto block_of = [&](const auto& pixels) {
        return hn::ShiftRight<5>(hn::Load(Ints(), &pixels[lane]));
    };
    static_assert(block_side == 1 << 5);
    const auto left = block_of(boxes.left);
    const auto right = block_of(boxes.right);
    const auto top = block_of(boxes.top);
    const auto bottom = block_of(boxes.bottom);
    const auto is_small = hn::Lt(hn::Max(hn::Sub(right, left), hn::Sub(bottom, top)), splat(2));
    if (hn::AllFalse(Ints(), is_small)) return 0;

    const auto least_in_row = [&](IntVec row) {
        const auto start = hn::Mul(row, splat(buffer.stride));
        const float* floors = buffer.block_floors.data();
        return hn::Min(hn::GatherIndex(Floats(), floors, hn::Add(start, left)),
                       hn::GatherIndex(Floats(), floors, hn::Add(start, right)));
    };
    const auto behind = hn::Gt(hn::Min(least_in_row(top), least_in_row(bottom)),
                               hn::Load(Floats(), &boxes.nearest[lane]));
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(Floats(), hn::And(behind, hn::RebindMask(Floats(), is_small)), bits.data());
    return bits[0];
}

HWY_NOINLINE std::uint64_t cull_rects(const DepthBuffer& buffer, const BoxGroup& group,
                                      std::uint64_t wanted, ScreenBoxes& boxes) {
    for (int lane = 0; lane < ScreenBoxes::size && wanted >> lane != 0; lane += lanes) {
        if ((wanted >> lane & ((1U << lanes) - 1)) == 0) continue;
        BoxProjector(group, lane).store(buffer, boxes);
        wanted &= ~(small_and_hidden(buffer, boxes, lane) << lane);
    }
    std::uint64_t shown = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
        const int lane = std::countr_zero(wanted);
        const bool hidden = rect_is_hidden(buffer, boxes.rect(lane), boxes.nearest[lane]);
        shown |= static_cast<std::uint64_t>(!hidden) << lane;
    }
    return shown;
}

/// Tests one box, a row of blocks at a time.
class FaceTester {
public:
    HWY_INLINE FaceTester(const DepthBuffer& buffer, const PixelRect& rect, float nearest,
                          const BoxFaces& faces)
        : buffer_(buffer), rect_(rect), faces_(faces), nearest_(nearest) {
        for (int face = 0; face < faces.plane_count; ++face) {
            const DepthPlane& plane = faces.planes[face];
            tile_gains_[face].fill(plane, plane.greatest_gain(tile_width, tile_height));
            block_gains_[face] = plane.greatest_gain(block_side, block_side);
        }
    }

    HWY_INLINE bool hides_row(int block_row) {
        const int start = block_row * buffer_.stride;
        const float* floors = &buffer_.block_floors[start];
        int last = rect_.right / block_side;
        int column = next_doubtful(floors, rect_.left / block_side, last, nearest_);
        if (column > last) return true;

        const int top = block_row * block_side;
        find_spans(top);
        const PixelRange extent = spans_.extent();
        last = (extent.end - 1) / block_side;
        for (column = std::max(column, extent.begin / block_side); column <= last; ++column) {
            if (floors[column] > nearest_) continue;
            if (!hides_block(start + column, column * block_side, top)) return false;
        }
        return true;
    }

private:
    HWY_INLINE void find_spans(int top) {
        spans_.choose_rows(rect_.top - top, rect_.bottom - top);
        const auto before = static_cast<float>(rect_.left - 1);
        const auto last = static_cast<float>(rect_.right);
        RowBounds bounds(top, top + block_side, before, last);
        for (int edge = 0; edge < faces_.edge_count; ++edge) bounds.cut_by(faces_.edges[edge]);
        for (int part = 0; part < RowBounds::vectors; ++part) {
            const auto rows = count_from(top + part * lanes);
            const auto in_rect =
                hn::And(hn::Gt(rows, splat(rect_.top - 1)), hn::Lt(rows, splat(rect_.bottom + 1)));
            const auto end = Spans::pixel_after(hn::Max(bounds.right[part], splat(before)));
            spans_.store(part * lanes, Spans::pixel_after(hn::Min(bounds.left[part], splat(last))),
                         hn::IfThenElseZero(in_rect, end));
        }
    }

    [[nodiscard]] HWY_INLINE bool hides_block(int index, int left, int top) const {
        std::array<float, 3> at_block{};
        float block_nearest = nearest_;
        for (int face = 0; face < faces_.plane_count; ++face) {
            at_block[face] = faces_.planes[face].at(left, top);
            block_nearest = std::min(block_nearest, at_block[face] + block_gains_[face]);
        }
        if (buffer_.block_floors[index] > std::max(block_nearest, 0.0F)) return true;

        const BlockState state = buffer_.states[index];
        const Block& block = buffer_.blocks[index];
        auto shows = hn::FirstN(Floats(), 0);
        for (int tile = spans_.first; tile <= spans_.last; tile += lanes) {
            auto nearest = splat(nearest_);
            for (int face = 0; face < faces_.plane_count; ++face) {
                nearest = hn::Min(nearest, tile_gains_[face].at(at_block[face], tile));
            }
            nearest = hn::Max(nearest, splat(0.0F));
            auto pixels = spans_.tile_masks(left, tile);
            if (state == BlockState::floors_and_layers) {
                const auto in_front = hn::Gt(hn::Load(Floats(), &block.layer[tile]), nearest);
                const auto mask = hn::Load(Words(), &block.mask[tile]);
                pixels =
                    hn::AndNot(hn::IfThenElseZero(hn::RebindMask(Words(), in_front), mask), pixels);
            }
            const auto floor =
                state == BlockState::empty ? splat(0.0F) : hn::Load(Floats(), &block.floor[tile]);
            shows = hn::Or(shows, hn::AndNot(is_zero(pixels), hn::Le(floor, nearest)));
        }
        return hn::AllFalse(Floats(), shows);
    }

    const DepthBuffer& buffer_;
    const PixelRect rect_;
    const BoxFaces& faces_;
    const float nearest_;
    std::array<float, 3> block_gains_;
    std::array<TileGains, 3> tile_gains_;
    Spans spans_;
};

HWY_NOINLINE bool hides_faces(const DepthBuffer& buffer, const PixelRect& rect, float nearest,
                              const BoxFaces& faces) {
    FaceTester tester(buffer, rect, nearest, faces);
    for (int row = rect.top / block_side; row <= rect.bottom / block_side; ++row) {
        if (!tester.hides_row(row)) return false;
    }
    return true;
}

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
