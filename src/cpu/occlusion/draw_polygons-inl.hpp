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
    HWY_INLINE PolygonPainter(DepthBuffer& buffer, const ScreenPolygon& polygon, float least_gain)
        : buffer_(buffer),
          polygon_(polygon),
          plane_(polygon.plane),
          farthest_(std::max(polygon.farthest, 0.0F)),
          least_gain_(least_gain) {
        tile_gains_.fill(plane_, plane_.least_gain(tile_width, tile_height));
    }

    /// Returns how many tiles came nearer.
    HWY_INLINE int draw_row(int block_row) {
        const int last = polygon_.rect.right / block_side;
        if (next_doubtful(&buffer_.block_floors[block_row * buffer_.stride],
                          polygon_.rect.left / block_side, last, polygon_.nearest) > last) {
            return 0;
        }
        const int top = block_row * block_side;
        find_spans(top);
        // The outline is convex, so what the first and the last row have, all have.
        const PixelRange inner{std::max(spans_.begins[0], spans_.begins[block_side - 1]),
                               std::min(spans_.ends[0], spans_.ends[block_side - 1])};
        add_seams(top);
        const PixelRange extent = spans_.extent();
        const float block_gain = plane_.greatest_gain(block_side, block_side);
        const int end = std::min(extent.end, buffer_.width);
        int improved = 0;
        for (int left = extent.begin & -block_side; left < end; left += block_side) {
            const int index = block_row * buffer_.stride + left / block_side;
            const float nearness = plane_.at(left, top);
            if (std::min(nearness + block_gain, polygon_.nearest) <= buffer_.block_floors[index]) {
                continue;
            }
            const bool whole = left >= inner.begin && left + block_side <= inner.end;
            if (buffer_.states[index] == BlockState::empty) {
                improved +=
                    whole ? start_whole(index, nearness) : start_part(index, nearness, left);
            } else {
                improved +=
                    whole ? cover_block(index, nearness) : merge_block(index, nearness, left);
            }
        }
        return improved;
    }

private:
    static HWY_INLINE int count(hn::Mask<Floats> mask) {
        return static_cast<int>(hn::CountTrue(Floats(), mask));
    }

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
        RowBounds bounds(top, buffer_.height - 1, -1.0F, static_cast<float>(buffer_.width - 1));
        const auto middle = static_cast<float>(2 * top + block_side - 1);
        for (const PolygonEdge& edge : std::span(polygon_.edges, polygon_.edge_count)) {
            // An edge that ends well above or below these rows does not bound them.
            const float from = edge.inside.anchor_y;
            const float reach = std::abs(edge.end_y - from) + 2 * edge.inset + (block_side + 2);
            if (std::abs(from + edge.end_y - middle) <= reach) bounds.cut_by(edge.inside);
        }
        for (int part = 0; part < RowBounds::vectors; ++part) {
            IntVec begin;
            IntVec end;
            to_pixels(bounds.left[part], bounds.right[part], begin, end);
            spans_.store(part * lanes, begin, end);
        }
    }

    HWY_INLINE void add_seams(int top) {
        for (const Seam& seam : std::span(polygon_.seams, polygon_.seam_count)) {
            const int last = seam.bottom >= buffer_.height - 1
                                 ? spans_.last
                                 : std::min(spans_.last, (seam.bottom - top) | (max_lanes - 1));
            for (int row = std::max(spans_.first, (seam.top - top) & -max_lanes); row <= last;
                 row += lanes) {
                add_seam(seam, top, row);
            }
        }
    }

    HWY_INLINE void add_seam(const Seam& seam, int top, int row) {
        const auto y = row_coordinates(top + row);
        auto left = splat(-1.0F);
        auto right = splat(static_cast<float>(buffer_.width - 1));
        auto inner_left = left;
        auto inner_right = right;
        cut(seam.far_side, y, left, right);
        cut(seam.edge->inside, y, inner_left, inner_right);
        // The strip is a hundredth of a pixel wide, so most rows have no centre in it.
        const auto pixel = [&](FloatVec x) {
            return Spans::pixel_after(hn::Min(hn::Max(x, splat(-1.0F)), splat(1e6F)));
        };
        const bool on_left = seam.far_side.right == HalfPlane::unbounded;
        if (hn::AllTrue(Ints(), hn::Eq(pixel(on_left ? left : right),
                                       pixel(on_left ? inner_left : inner_right)))) {
            return;
        }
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
        const auto had_none = hn::Not(hn::Lt(old_begin, old_end));
        const auto both_begin = hn::IfThenElse(had_none, begin, hn::Min(begin, old_begin));
        const auto both_end = hn::IfThenElse(had_none, end, hn::Max(end, old_end));
        spans_.store(row, hn::IfThenElse(joins, both_begin, old_begin),
                     hn::IfThenElse(joins, both_end, old_end));
    }

    [[nodiscard]] HWY_INLINE FloatVec tile_nearness(float block_nearness, int tile) const {
        return hn::Max(tile_gains_.at(block_nearness, tile), splat(farthest_));
    }

    HWY_INLINE int start_whole(int index, float block_nearness) {
        for (int tile = 0; tile < tiles_in_block; tile += lanes) {
            hn::Store(tile_nearness(block_nearness, tile), Floats(),
                      &buffer_.blocks[index].floor[tile]);
        }
        buffer_.states[index] = BlockState::floors;
        buffer_.block_floors[index] =
            std::max(block_nearness + plane_.least_gain(block_side, block_side), farthest_);
        return tiles_in_block;
    }

    HWY_INLINE int start_part(int index, float block_nearness, int block_left) {
        Block& block = buffer_.blocks[index];
        int untouched = 0;
        for (int tile = 0; tile < tiles_in_block; tile += lanes) {
            const auto added = spans_.tile_masks(block_left, tile);
            const auto nearness = tile_nearness(block_nearness, tile);
            hn::Store(hn::IfThenElseZero(is_zero(hn::Not(added)), nearness), Floats(),
                      &block.floor[tile]);
            hn::Store(hn::IfThenZeroElse(is_zero(added), nearness), Floats(), &block.layer[tile]);
            hn::Store(added, Words(), &block.mask[tile]);
            untouched += count(is_zero(added));
        }
        buffer_.states[index] = BlockState::floors_and_layers;
        return tiles_in_block - untouched;
    }

    HWY_INLINE void update_block_floor(int index) {
        const Block& block = buffer_.blocks[index];
        auto least = hn::Load(Floats(), block.floor.data());
        for (int tile = lanes; tile < tiles_in_block; tile += lanes) {
            least = hn::Min(least, hn::Load(Floats(), &block.floor[tile]));
        }
        buffer_.block_floors[index] = hn::GetLane(hn::MinOfLanes(Floats(), least));
    }

    HWY_INLINE int cover_block(int index, float block_nearness) {
        Block& block = buffer_.blocks[index];
        int improved = 0;
        for (int tile = 0; tile < tiles_in_block; tile += lanes) {
            const auto floor = hn::Load(Floats(), &block.floor[tile]);
            const auto nearness = tile_nearness(block_nearness, tile);
            improved += count(hn::Gt(nearness, hn::Mul(floor, splat(least_gain_))));
            hn::Store(hn::Max(floor, nearness), Floats(), &block.floor[tile]);
        }
        update_block_floor(index);
        return improved;
    }

    HWY_INLINE int merge_block(int index, float block_nearness, int block_left) {
        Block& block = buffer_.blocks[index];
        if (buffer_.states[index] != BlockState::floors_and_layers) {
            for (int tile = 0; tile < tiles_in_block; tile += lanes) {
                hn::Store(splat(0.0F), Floats(), &block.layer[tile]);
            }
            buffer_.states[index] = BlockState::floors_and_layers;
        }
        int improved = 0;
        for (int tile = spans_.first; tile <= spans_.last; tile += lanes) {
            improved += count(merge_tiles(block, tile, spans_.tile_masks(block_left, tile),
                                          tile_nearness(block_nearness, tile)));
        }
        update_block_floor(index);
        return improved;
    }

    /// A tile cannot keep three bounds. If the new pixels complete the layer, the farther of the
    /// two becomes the floor and the nearer the layer. Otherwise they join the layer, or replace
    /// one that lies much farther back.
    HWY_INLINE hn::Mask<Floats> merge_tiles(Block& block, int tile, WordVec added,
                                            FloatVec nearness) const {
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
        return hn::And(changes, hn::Gt(nearness, hn::Mul(floor, splat(least_gain_))));
    }

    DepthBuffer& buffer_;
    const ScreenPolygon& polygon_;
    const DepthPlane plane_;
    const float farthest_;
    const float least_gain_;
    TileGains tile_gains_;
    Spans spans_;
};

HWY_NOINLINE void draw_polygons(DepthBuffer& buffer, std::span<const ScreenPolygon* const> polygons,
                                Band band, float least_gain, std::uint8_t* improved) {
    for (const ScreenPolygon* polygon : polygons) {
        int row = polygon->rect.top / block_side;
        if (band.step > 1) row += (band.first + band.step - row % band.step) % band.step;
        const int last_row = polygon->rect.bottom / block_side;
        int tiles = 0;
        if (row <= last_row) {
            PolygonPainter painter(buffer, *polygon, least_gain);
            for (; row <= last_row; row += band.step) tiles += painter.draw_row(row);
        }
        *improved++ = static_cast<std::uint8_t>(std::min(tiles, 255));
    }
}

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
