// The rasteriser. It is included once for each SIMD target.
#if defined(SIGHTLINE_DRAW_POLYGONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_DRAW_POLYGONS_INL
#undef SIGHTLINE_DRAW_POLYGONS_INL
#else
#define SIGHTLINE_DRAW_POLYGONS_INL
#endif

#include <bit>

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

/// Draws one polygon, a row of blocks at a time.
class PolygonPainter {
public:
    HWY_INLINE PolygonPainter(DepthBuffer& buffer, const ScreenPolygon& polygon, float least_gain)
        : buffer_(buffer),
          polygon_(polygon),
          plane_(polygon.plane),
          farthest_(std::max(polygon.farthest, 0.0F)),
          least_gain_(least_gain),
          block_gain_(plane_.greatest_gain(block_side, block_side)) {
        tile_gains_.fill(plane_, plane_.least_gain(tile_width, tile_height));
    }

    HWY_INLINE void draw_row(int block_row) {
        const int top = block_row * block_side;
        const float row_nearness = plane_.at(0, top);
        const int start = block_row * buffer_.stride;
        if (row_is_hidden(start, top)) return;
        find_spans(top);
        // The outline is convex, so what the first and the last row have, all have.
        const PixelRange inner{std::max(spans_.begins[0], spans_.begins[block_side - 1]),
                               std::min(spans_.ends[0], spans_.ends[block_side - 1])};
        add_seams(top);
        const PixelRange extent = spans_.extent();
        const int end = std::min(extent.end, buffer_.width);
        for (int left = extent.begin & -block_side; left < end; left += block_side) {
            const int index = start + static_cast<int>(static_cast<unsigned>(left) / block_side);
            const float nearness = row_nearness + plane_.per_x * static_cast<float>(left);
            if (std::min(nearness + block_gain_, polygon_.nearest) <= buffer_.block_floors[index]) {
                continue;
            }
            const bool whole = left >= inner.begin && left + block_side <= inner.end;
            if (buffer_.states[index] == BlockState::empty) {
                whole ? start_whole(index, nearness) : start_part(index, nearness, left);
            } else {
                whole ? cover_block(index, nearness) : merge_block(index, nearness, left);
            }
        }
    }

    [[nodiscard]] HWY_INLINE bool improved() const { return !hn::AllFalse(Floats(), improved_); }

private:
    [[nodiscard]] HWY_INLINE bool row_is_hidden(int start, int top) const {
        const int first = polygon_.rect.left / block_side;
        const int last = polygon_.rect.right / block_side;
        const auto at_row = splat(plane_.at(0, top) + block_gain_);
        for (int column = first; column <= last; column += lanes) {
            const auto columns = count_from(column);
            const auto across =
                hn::Mul(hn::ConvertTo(Floats(), columns), splat(plane_.per_x * block_side));
            const auto nearest = hn::Min(hn::Add(at_row, across), splat(polygon_.nearest));
            const auto shows =
                hn::Gt(nearest, hn::LoadU(Floats(), &buffer_.block_floors[start + column]));
            if (!hn::AllFalse(
                    Floats(),
                    hn::And(shows, hn::RebindMask(Floats(), hn::Lt(columns, splat(last + 1))))))
                return false;
        }
        return true;
    }

    HWY_INLINE void note_gain(hn::Mask<Floats> changed, FloatVec nearness, FloatVec floor) {
        const auto much_nearer = hn::Gt(nearness, hn::Mul(floor, splat(least_gain_)));
        improved_ = hn::Or(improved_, hn::And(changed, much_nearer));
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
            if (seam.top >= top + block_side || seam.bottom < top) continue;
            for (unsigned parts = parts_with_gaps(seam, top); parts != 0; parts &= parts - 1) {
                add_seam(seam, top, std::countr_zero(parts) * lanes);
            }
        }
    }

    /// A bit for each vector of rows that has a pixel centre in the seam. A seam is about a
    /// hundredth of a pixel wide, so most have none.
    [[nodiscard]] HWY_INLINE unsigned parts_with_gaps(const Seam& seam, int top) const {
        const HalfPlane& inner = seam.edge->inside;
        const bool on_left = inner.right == HalfPlane::unbounded;
        const auto inner_x = splat(on_left ? inner.left : inner.right);
        const auto outer_x = splat(on_left ? seam.far_side.left : seam.far_side.right);
        const auto pixel = [](FloatVec x) {
            return Spans::pixel_after(hn::Min(hn::Max(x, splat(-1.0F)), splat(1e6F)));
        };
        unsigned parts = 0;
        for (int part = 0; part < RowBounds::vectors; ++part) {
            const auto y = row_coordinates(top + part * lanes);
            const auto shift = hn::Mul(hn::Sub(y, splat(inner.anchor_y)), splat(inner.slope));
            const auto same =
                hn::Eq(pixel(hn::Add(shift, inner_x)), pixel(hn::Add(shift, outer_x)));
            parts |= (hn::AllTrue(Ints(), same) ? 0U : 1U) << part;
        }
        return parts;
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
        const auto had_none = hn::Not(hn::Lt(old_begin, old_end));
        const auto both_begin = hn::IfThenElse(had_none, begin, hn::Min(begin, old_begin));
        const auto both_end = hn::IfThenElse(had_none, end, hn::Max(end, old_end));
        spans_.store(row, hn::IfThenElse(joins, both_begin, old_begin),
                     hn::IfThenElse(joins, both_end, old_end));
    }

    [[nodiscard]] HWY_INLINE FloatVec tile_nearness(float block_nearness, int tile) const {
        return hn::Max(tile_gains_.at(block_nearness, tile), splat(farthest_));
    }

    HWY_INLINE void start_whole(int index, float block_nearness) {
        for (int tile = 0; tile < tiles_in_block; tile += lanes) {
            hn::Store(tile_nearness(block_nearness, tile), Floats(),
                      &buffer_.blocks[index].floor[tile]);
        }
        buffer_.states[index] = BlockState::floors;
        buffer_.block_floors[index] =
            std::max(block_nearness + plane_.least_gain(block_side, block_side), farthest_);
        improved_ = hn::FirstN(Floats(), lanes);
    }

    HWY_INLINE void start_part(int index, float block_nearness, int block_left) {
        Block& block = buffer_.blocks[index];
        for (int tile = 0; tile < tiles_in_block; tile += lanes) {
            const auto added = spans_.tile_masks(block_left, tile);
            const auto nearness = tile_nearness(block_nearness, tile);
            hn::Store(hn::IfThenElseZero(is_zero(hn::Not(added)), nearness), Floats(),
                      &block.floor[tile]);
            hn::Store(hn::IfThenZeroElse(is_zero(added), nearness), Floats(), &block.layer[tile]);
            hn::Store(added, Words(), &block.mask[tile]);
            improved_ = hn::Or(improved_, hn::Not(is_zero(added)));
        }
        buffer_.states[index] = BlockState::floors_and_layers;
    }

    HWY_INLINE void update_block_floor(int index) {
        const Block& block = buffer_.blocks[index];
        auto least = hn::Load(Floats(), block.floor.data());
        for (int tile = lanes; tile < tiles_in_block; tile += lanes) {
            least = hn::Min(least, hn::Load(Floats(), &block.floor[tile]));
        }
        buffer_.block_floors[index] = hn::GetLane(hn::MinOfLanes(Floats(), least));
    }

    HWY_INLINE void cover_block(int index, float block_nearness) {
        Block& block = buffer_.blocks[index];
        for (int tile = 0; tile < tiles_in_block; tile += lanes) {
            const auto floor = hn::Load(Floats(), &block.floor[tile]);
            const auto nearness = tile_nearness(block_nearness, tile);
            note_gain(hn::FirstN(Floats(), lanes), nearness, floor);
            hn::Store(hn::Max(floor, nearness), Floats(), &block.floor[tile]);
        }
        update_block_floor(index);
    }

    HWY_INLINE void merge_block(int index, float block_nearness, int block_left) {
        Block& block = buffer_.blocks[index];
        if (buffer_.states[index] != BlockState::floors_and_layers) {
            for (int tile = 0; tile < tiles_in_block; tile += lanes) {
                hn::Store(splat(0.0F), Floats(), &block.layer[tile]);
            }
            buffer_.states[index] = BlockState::floors_and_layers;
        }
        for (int tile = spans_.first; tile <= spans_.last; tile += lanes) {
            merge_tiles(block, tile, spans_.tile_masks(block_left, tile),
                        tile_nearness(block_nearness, tile));
        }
        update_block_floor(index);
    }

    /// A tile cannot keep three bounds. If the new pixels complete the layer, the farther of the
    /// two becomes the floor and the nearer the layer. Otherwise they join the layer, or replace
    /// one that lies much farther back.
    HWY_INLINE void merge_tiles(Block& block, int tile, WordVec added, FloatVec nearness) {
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
        note_gain(changes, nearness, floor);
    }

    DepthBuffer& buffer_;
    const ScreenPolygon& polygon_;
    const DepthPlane plane_;
    const float farthest_;
    const float least_gain_;
    const float block_gain_;
    hn::Mask<Floats> improved_ = hn::FirstN(Floats(), 0);
    TileGains tile_gains_;
    Spans spans_;
};

HWY_NOINLINE void draw_polygons(DepthBuffer& buffer, std::span<const QueuedPolygon> polygons,
                                Band band, float least_gain, std::uint8_t* improved) {
    const auto in_band = [&](std::size_t index) {
        return index < polygons.size() && !polygons[index].rows.within(band).empty();
    };
    for (std::size_t index = 0; index < polygons.size(); ++index) {
        // Another core has just written them.
        if (in_band(index + 8)) prefetch(*polygons[index + 8].polygon);
        if (in_band(index + 4)) prefetch_outline(*polygons[index + 4].polygon);
        improved[index] = 0;
        if (!in_band(index)) continue;

        const Band rows = polygons[index].rows.within(band);
        PolygonPainter painter(buffer, *polygons[index].polygon, least_gain);
        for (int row = rows.first; row < rows.end; ++row) painter.draw_row(row);
        improved[index] = painter.improved() ? 1 : 0;
    }
}

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
