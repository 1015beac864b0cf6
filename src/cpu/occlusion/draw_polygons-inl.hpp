// The rasteriser. It is included once for each SIMD target.
#if defined(SIGHTLINE_DRAW_POLYGONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_DRAW_POLYGONS_INL
#undef SIGHTLINE_DRAW_POLYGONS_INL
#else
#define SIGHTLINE_DRAW_POLYGONS_INL
#endif

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::HWY_NAMESPACE {

/// Draws one polygon, a row of blocks at a time.
class PolygonPainter {
public:
    HWY_INLINE PolygonPainter(DepthBuffer& buffer, const ScreenPolygon& polygon)
        : buffer_(buffer), polygon_(polygon), plane_(polygon.plane) {
        tile_gains_.fill(plane_, plane_.least_gain(tile_width, tile_height));
    }

    /// Returns whether any pixel came nearer.
    HWY_INLINE bool draw_row(int block_row) {
        const int top = block_row * block_side;
        find_spans(top);
        const SpanBounds bounds(spans_);
        const float block_gain = plane_.greatest_gain(block_side, block_side);
        const int end = std::min(bounds.some_end, buffer_.width);
        bool improved = false;
        for (int left = bounds.some_begin & -block_side; left < end; left += block_side) {
            const int index = block_row * buffer_.stride + left / block_side;
            const float nearness = plane_.at(left, top);
            if (std::min(nearness + block_gain, polygon_.nearest) <= buffer_.block_floors[index]) {
                continue;
            }
            const bool whole = left >= bounds.every_begin && left + block_side <= bounds.every_end;
            improved |= whole ? cover_block(index, nearness) : merge_block(index, nearness, left);
        }
        return improved;
    }

private:
    [[nodiscard]] HWY_INLINE FloatVec row_coordinates(int first) const {
        return hn::ConvertTo(Floats(), hn::Min(count_from(first), splat(buffer_.height - 1)));
    }

    static HWY_INLINE void cut_by_edges(const ScreenPolygon& polygon, const PolygonEdge* except,
                                        FloatVec y, FloatVec& left, FloatVec& right) {
        for (const PolygonEdge& edge : std::span(polygon.edges, polygon.edge_count)) {
            if (&edge != except) cut(edge.inside, y, left, right);
        }
    }

    /// A span that reaches the last column goes on through the padding.
    HWY_INLINE void to_pixels(FloatVec left, FloatVec right, IntVec& begin, IntVec& end) const {
        const auto width = splat(static_cast<float>(buffer_.width));
        begin = Spans::pixel_after(hn::Min(left, width));
        end = Spans::pixel_after(hn::Max(right, splat(-1.0F)));
        const auto at_border =
            hn::And(hn::Gt(end, splat(buffer_.width - 1)), hn::Lt(begin, splat(buffer_.width)));
        end = hn::IfThenElse(at_border, splat(buffer_.width + block_side), end);
    }

    HWY_INLINE void find_spans(int top) {
        const bool reaches_padding = polygon_.rect.bottom == buffer_.height - 1;
        spans_.choose_rows(polygon_.rect.top - top,
                           reaches_padding ? block_side : polygon_.rect.bottom - top);
        for (int row = spans_.first; row <= spans_.last; row += lanes()) {
            auto left = splat(-1.0F);
            auto right = splat(static_cast<float>(buffer_.width - 1));
            cut_by_edges(polygon_, nullptr, row_coordinates(top + row), left, right);
            IntVec begin;
            IntVec end;
            to_pixels(left, right, begin, end);
            spans_.store(row, begin, end);
        }
        for (const Seam& seam : std::span(polygon_.seams, polygon_.seam_count)) {
            const int last = seam.bottom >= buffer_.height - 1
                                 ? spans_.last
                                 : std::min(spans_.last, (seam.bottom - top) | (max_lanes - 1));
            for (int row = std::max(spans_.first, (seam.top - top) & -max_lanes); row <= last;
                 row += lanes()) {
                add_seam(seam, top, row);
            }
        }
    }

    HWY_INLINE void add_seam(const Seam& seam, int top, int row) {
        const auto y = row_coordinates(top + row);
        auto left = splat(-1.0F);
        auto right = splat(static_cast<float>(buffer_.width - 1));
        cut(seam.far_side, y, left, right);
        cut_by_edges(polygon_, seam.edge, y, left, right);
        cut_by_edges(*seam.neighbour, seam.neighbours_edge, y, left, right);
        IntVec begin;
        IntVec end;
        to_pixels(left, right, begin, end);

        const auto old_begin = hn::Load(Ints(), spans_.begins + row);
        const auto old_end = hn::Load(Ints(), spans_.ends + row);
        const auto apart = hn::Or(hn::Gt(begin, old_end), hn::Gt(old_begin, end));
        const auto joins =
            hn::AndNot(hn::And(apart, hn::Lt(old_begin, old_end)), hn::Lt(begin, end));
        spans_.store(row, hn::IfThenElse(joins, hn::Min(begin, old_begin), old_begin),
                     hn::IfThenElse(joins, hn::Max(end, old_end), old_end));
    }

    [[nodiscard]] HWY_INLINE FloatVec tile_nearness(float block_nearness, int tile) const {
        return hn::Max(tile_gains_.at(block_nearness, tile), splat(polygon_.farthest));
    }

    static HWY_INLINE void zero(std::array<float, tiles_in_block>& values) {
        for (int tile = 0; tile < tiles_in_block; tile += lanes()) {
            hn::Store(splat(0.0F), Floats(), &values[tile]);
        }
    }

    HWY_INLINE void update_block_floor(int index) {
        const Block& block = buffer_.blocks[index];
        auto least = hn::Load(Floats(), block.floor.data());
        for (int tile = lanes(); tile < tiles_in_block; tile += lanes()) {
            least = hn::Min(least, hn::Load(Floats(), &block.floor[tile]));
        }
        buffer_.block_floors[index] = hn::GetLane(hn::MinOfLanes(Floats(), least));
    }

    HWY_INLINE bool cover_block(int index, float block_nearness) {
        Block& block = buffer_.blocks[index];
        if (buffer_.states[index] == BlockState::empty) {
            zero(block.floor);
            buffer_.states[index] = BlockState::floors;
        }
        auto rose = hn::FirstN(Floats(), 0);
        for (int tile = 0; tile < tiles_in_block; tile += lanes()) {
            const auto floor = hn::Load(Floats(), &block.floor[tile]);
            const auto nearness = tile_nearness(block_nearness, tile);
            rose = hn::Or(rose, hn::Gt(nearness, floor));
            hn::Store(hn::Max(floor, nearness), Floats(), &block.floor[tile]);
        }
        update_block_floor(index);
        return !hn::AllFalse(Floats(), rose);
    }

    HWY_INLINE bool merge_block(int index, float block_nearness, int block_left) {
        Block& block = buffer_.blocks[index];
        if (buffer_.states[index] != BlockState::floors_and_layers) {
            if (buffer_.states[index] == BlockState::empty) zero(block.floor);
            zero(block.layer);
            buffer_.states[index] = BlockState::floors_and_layers;
        }
        auto changed = hn::FirstN(Floats(), 0);
        for (int tile = spans_.first; tile <= spans_.last; tile += lanes()) {
            changed = hn::Or(changed, merge_tiles(block, tile, spans_.tile_masks(block_left, tile),
                                                  tile_nearness(block_nearness, tile)));
        }
        update_block_floor(index);
        return !hn::AllFalse(Floats(), changed);
    }

    /// A tile cannot keep three bounds. If the new pixels complete the layer, the farther of the
    /// two becomes the floor and the nearer the layer. Otherwise they join the layer, or replace
    /// one that lies much farther back.
    static HWY_INLINE hn::Mask<Floats> merge_tiles(Block& block, int tile, WordVec added,
                                                   FloatVec nearness) {
        const auto words = [](hn::Mask<Floats> mask) { return hn::RebindMask(Words(), mask); };
        const auto floor = hn::Load(Floats(), &block.floor[tile]);
        const auto layer = hn::Load(Floats(), &block.layer[tile]);
        const auto mask =
            hn::IfThenElseZero(words(hn::Gt(layer, floor)), hn::Load(Words(), &block.mask[tile]));

        const auto nearer = hn::Gt(nearness, layer);
        const auto redundant =
            hn::Or(is_zero(added), hn::AndNot(nearer, is_zero(hn::AndNot(mask, added))));
        const auto changes = hn::AndNot(redundant, hn::Gt(nearness, floor));

        const auto joined = hn::Or(mask, added);
        const auto joined_layer =
            hn::IfThenElse(is_zero(hn::AndNot(added, mask)), nearness, hn::Min(nearness, layer));
        const auto completes = hn::And(changes, is_zero(hn::Not(joined)));
        const auto joins = hn::AndNot(completes, changes);
        const auto far_ahead = hn::Gt(hn::Sub(nearness, layer), hn::Sub(layer, floor));
        const auto replaces = hn::And(nearer, hn::Or(completes, hn::And(joins, far_ahead)));

        hn::Store(hn::IfThenElse(completes, joined_layer, floor), Floats(), &block.floor[tile]);
        hn::Store(hn::IfThenElse(replaces, nearness, hn::IfThenElse(joins, joined_layer, layer)),
                  Floats(), &block.layer[tile]);
        hn::Store(
            hn::IfThenElse(words(replaces), added, hn::IfThenElse(words(joins), joined, mask)),
            Words(), &block.mask[tile]);
        return changes;
    }

    DepthBuffer& buffer_;
    const ScreenPolygon& polygon_;
    const DepthPlane plane_;
    TileGains tile_gains_;
    Spans spans_;
};

HWY_NOINLINE void draw_polygons(DepthBuffer& buffer, std::span<const ScreenPolygon* const> polygons,
                                Band band, std::uint8_t* improved) {
    for (const ScreenPolygon* polygon : polygons) {
        int row = polygon->rect.top / block_side;
        if (band.step > 1) row += (band.first + band.step - row % band.step) % band.step;
        const int last_row = polygon->rect.bottom / block_side;
        bool any = false;
        if (row <= last_row) {
            PolygonPainter painter(buffer, *polygon);
            for (; row <= last_row; row += band.step) any |= painter.draw_row(row);
        }
        *improved++ = any ? 1 : 0;
    }
}

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
