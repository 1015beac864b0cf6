// The rasteriser. It is included once for each SIMD target.
#if defined(SIGHTLINE_DRAW_POLYGONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_DRAW_POLYGONS_INL
#undef SIGHTLINE_DRAW_POLYGONS_INL
#else
#define SIGHTLINE_DRAW_POLYGONS_INL
#endif

#include <bit>
#include <span>
#include <utility>

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/spans-inl.hpp"
#include "sightline/limits.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

/// Finds the pixels that a polygon and its seams cover.
class SpanFinder {
public:
    HWY_INLINE SpanFinder(const DepthBuffer& buffer, const ScreenPolygon& polygon,
                          std::span<const Seam> seams)
        : polygon_(polygon), seams_(seams), width_(buffer.width), last_row_(buffer.height - 1) {}

    /// It keeps within `columns`, and the padding after them.
    HWY_INLINE void find(int top, PixelRange columns, RowSpans& found) const {
        RowBounds bounds(top, last_row_, columns);
        for (const PolygonEdge& edge : std::span(polygon_.edges, polygon_.edge_count)) {
            bounds.cut_by(edge.inside);
        }
        Spans spans;
        for (int part = 0; part < parts; ++part) {
            spans.begins[part] = bounds.begin(part);
            spans.ends[part] = bounds.end(part);
        }
        for (const Seam& seam : seams_) {
            const bool is_near = (seam.top < top + block_side) & (seam.bottom >= top);
            if (is_near & has_gaps(seam, bounds)) add_seam(seam, top, columns, spans);
        }
        if (columns.end == width_ && width_ % block_side != 0) extend_into_padding(spans);
        spans.store(found);
    }

private:
    HWY_INLINE void extend_into_padding(Spans& spans) const {
        for (int part = 0; part < parts; ++part) {
            const auto at_border = hn::And(hn::Gt(spans.ends[part], splat(width_ - 1)),
                                           hn::Lt(spans.begins[part], splat(width_)));
            spans.ends[part] =
                hn::IfThenElse(at_border, splat((width_ | (block_side - 1)) + 1), spans.ends[part]);
        }
    }

    /// Whether a pixel centre lies in the seam. With one sample, it is about a hundredth of a pixel
    /// wide.
    static HWY_INLINE bool has_gaps(const Seam& seam, const RowBounds& bounds) {
        const HalfPlane& inner = seam.edge->inside;
        const auto inner_x = splat(seam.inner_x);
        const auto outer_x = splat(seam.outer_x);
        auto differences = splat(0);
        for (const FloatVec& y : bounds.y) {
            const auto shift = hn::Mul(hn::Sub(y, splat(inner.anchor_y)), splat(inner.slope));
            differences = hn::Or(differences, hn::Xor(pixel_after(hn::Add(shift, inner_x)),
                                                      pixel_after(hn::Add(shift, outer_x))));
        }
        return !hn::AllTrue(Ints(), hn::Eq(differences, splat(0)));
    }

    static HWY_INLINE void cut_by_others(const ScreenPolygon& polygon, const PolygonEdge* except,
                                         RowBounds& bounds) {
        for (const PolygonEdge& edge : std::span(polygon.edges, polygon.edge_count)) {
            if (&edge != except) bounds.cut_by(edge.inside);
        }
    }

    HWY_INLINE void add_seam(const Seam& seam, int top, PixelRange columns, Spans& spans) const {
        RowBounds bounds(top, last_row_, columns);
        bounds.cut_by(seam.far_side);
        cut_by_others(polygon_, seam.edge, bounds);
        cut_by_others(*seam.neighbours_edge->polygon, seam.neighbours_edge, bounds);
        for (int part = 0; part < parts; ++part) {
            auto begin = bounds.begin(part);
            auto end = bounds.end(part);
            const auto old_begin = spans.begins[part];
            const auto old_end = spans.ends[part];
            const auto had_some = hn::Lt(old_begin, old_end);
            const auto apart = hn::Or(hn::Gt(begin, old_end), hn::Gt(old_begin, end));
            const auto joins = hn::AndNot(hn::And(apart, had_some), hn::Lt(begin, end));
            begin = hn::IfThenElse(had_some, hn::Min(begin, old_begin), begin);
            end = hn::IfThenElse(had_some, hn::Max(end, old_end), end);
            spans.begins[part] = hn::IfThenElse(joins, begin, old_begin);
            spans.ends[part] = hn::IfThenElse(joins, end, old_end);
        }
    }

    const ScreenPolygon& polygon_;
    const std::span<const Seam> seams_;
    const int width_, last_row_;
};

/// Draws one polygon. Each step is a loop of its own over several strips, since a branch that waits
/// for a strip's spans is found wrong far too late.
class PolygonPainter {
public:
    HWY_INLINE PolygonPainter(DepthBuffer& buffer, const ScreenPolygon& polygon,
                              std::span<const Seam> seams, float least_gain)
        : buffer_(buffer),
          polygon_(polygon),
          seams_(seams),
          plane_(polygon.plane),
          least_gain_(least_gain) {}

    /// Returns whether it brought some pixel nearer by more than the least gain.
    HWY_INLINE bool draw(Band rows) {
        for (int first = rows.first; first < rows.end; first += lanes) {
            measure_strips(first);
            for (int lane = 0; lane < std::min(lanes, rows.end - first); ++lane) {
                if (run_count_ > most_runs - most_runs_in_strip) finish(first);
                cover_blocks(buffer_.strips[first + lane], lane);
            }
            finish(first);
        }
        return gains_;
    }

private:
    static constexpr int run_length = lanes == max_lanes ? lanes : 32;
    static constexpr std::size_t most_runs_in_strip = limits::pixels / block_side / run_length + 1;
    static constexpr std::size_t most_runs = most_runs_in_strip + lanes;

    /// Blocks in a row, and those of them that the polygon only enters.
    struct Run {
        std::int32_t first;  ///< The first block's first pixel, plus its strip's lane.
        std::uint32_t entered;
    };

    /// Bounds the polygon in a vector of strips, from its edges at their first and last rows.
    HWY_INLINE void measure_strips(int first) {
        const auto tops = hn::Mul(count_from(first), splat(block_side));
        const auto top = to_floats(tops);
        const auto bottom =
            to_floats(hn::Min(hn::Add(tops, splat(block_side - 1)), splat(buffer_.height - 1)));
        const auto least = splat(static_cast<float>(polygon_.rect.left) - 0.5F);
        const auto greatest = splat(static_cast<float>(polygon_.rect.right) + 0.5F);
        auto outer_left = least;
        auto outer_right = greatest;
        auto inner_left = least;
        auto inner_right = greatest;
        for (const PolygonEdge& edge : std::span(polygon_.edges, polygon_.edge_count)) {
            const HalfPlane& half = edge.inside;
            const auto at_top = hn::Mul(hn::Sub(top, splat(half.anchor_y)), splat(half.slope));
            const auto at_bottom =
                hn::Mul(hn::Sub(bottom, splat(half.anchor_y)), splat(half.slope));
            const auto low = hn::Min(at_top, at_bottom);
            const auto high = hn::Max(at_top, at_bottom);
            const HalfPlane with_seam = half.widened(3 * edge.inset);
            outer_left = hn::Max(outer_left, hn::Add(low, splat(with_seam.left)));
            outer_right = hn::Min(outer_right, hn::Add(high, splat(with_seam.right)));
            inner_left = hn::Max(inner_left, hn::Add(high, splat(half.left)));
            inner_right = hn::Min(inner_right, hn::Add(low, splat(half.right)));
        }
        const auto begin = pixel_after(hn::Min(outer_left, greatest));
        const auto end = hn::Max(pixel_after(hn::Max(outer_right, least)), begin);
        const auto inner_end = pixel_after(hn::Max(inner_right, least));
        hn::Store(begin, Ints(), begins_);
        hn::Store(end, Ints(), ends_);
        hn::Store(pixel_after(hn::Min(inner_left, greatest)), Ints(), inner_begins_);
        hn::Store(hn::IfThenElse(hn::Lt(inner_end, splat(buffer_.width)), inner_end,
                                 splat(buffer_.width + block_side)),
                  Ints(), inner_ends_);

        const auto at_strip = add_product(splat(plane_.at(0, 0)), top, splat(plane_.per_y));
        const auto at_begin = add_product(at_strip, to_floats(begin), splat(plane_.per_x));
        const auto at_last =
            add_product(at_strip, to_floats(hn::Sub(end, splat(1))), splat(plane_.per_x));
        hn::Store(at_strip, Floats(), at_strips_);
        hn::Store(
            hn::Max(hn::Add(hn::Min(at_begin, at_last), splat(plane_.least_gain(1, block_side))),
                    splat(polygon_.farthest)),
            Floats(), farthest_);
        hn::Store(
            hn::Min(hn::Add(hn::Max(at_begin, at_last), splat(plane_.greatest_gain(1, block_side))),
                    splat(polygon_.nearest)),
            Floats(), nearest_);
    }

    /// Raises the floors of the blocks that the polygon covers, and lists those that it only
    /// enters.
    HWY_INLINE void cover_blocks(Strip& strip, int lane) {
        const int end = block_of(ends_[lane] + block_side - 1);
        // The stores below could change any of these, for all that the compiler knows.
        float* const strip_floors = strip.floors;
        const auto per_x = splat(plane_.per_x);
        const auto to_nearest = splat(to_nearest_);
        const auto to_farthest = splat(to_farthest_);
        const auto least_gain = splat(least_gain_);
        const int inner_begin = inner_begins_[lane];
        const int inner_end = inner_ends_[lane] - (block_side - 1);
        auto any_shows = hn::FirstN(Floats(), 0);
        auto any_gains = any_shows;
        for (int first = block_of(begins_[lane]); first < end; first += run_length) {
            std::uint32_t entered = 0;
            auto lefts = hn::ShiftLeft<5>(count_from(first));
            static_assert(block_side == 1 << 5);
            int column = first;
            do {
                const auto at_block = add_product(splat(at_strips_[lane]), to_floats(lefts), per_x);
                const auto nearest = hn::Min(hn::Add(at_block, to_nearest), splat(nearest_[lane]));
                const auto farthest =
                    hn::Max(hn::Add(at_block, to_farthest), splat(farthest_[lane]));
                const auto floors = hn::LoadU(Floats(), strip_floors + column);
                const auto shows =
                    hn::And(is_less(lefts, splat(end * block_side)), hn::Gt(nearest, floors));
                const auto raises = hn::And(shows, hn::Gt(farthest, floors));
                const auto whole = is_between(lefts, inner_begin, inner_end);
                const auto covers = hn::And(whole, raises);
                hn::StoreU(hn::IfThenElse(covers, farthest, floors), Floats(),
                           strip_floors + column);
                any_shows = hn::Or(any_shows, shows);
                any_gains = hn::Or(any_gains,
                                   hn::And(covers, hn::Gt(farthest, hn::Mul(floors, least_gain))));
                entered |= bits_of(hn::AndNot(whole, raises)) << (column - first);
                lefts = hn::Add(lefts, splat(lanes * block_side));
                column += lanes;
            } while (lanes < run_length && column < std::min(first + run_length, end));
            runs_[run_count_++] = {first * block_side + lane, entered};
        }
        gains_ |= any_of(any_gains);
        shown_ |= std::uint32_t{any_of(any_shows)} << lane;
    }

    HWY_INLINE void finish(int first) {
        std::int32_t merges[most_runs * run_length + 4];
        std::size_t merge_count = 0;
        for (const Run& run : std::span(runs_, std::exchange(run_count_, 0))) {
            append(run.entered, run.first, block_side, merges, merge_count);
        }
        const SpanFinder finder(buffer_, polygon_, seams_);
        for (; shown_ != 0; shown_ &= shown_ - 1) {
            const int lane = std::countr_zero(shown_);
            Strip& strip = buffer_.strips[first + lane];
            const int index = strip.piece_count;
            finder.find((first + lane) * block_side, {begins_[lane], ends_[lane]},
                        strip.spans[index]);
            spans_[lane] = &strip.spans[index];
            strip.begins[index] = begins_[lane];
            strip.ends[index] = ends_[lane];
            const int top = (first + lane) * block_side;
            const std::uint32_t rows =
                (~0U << std::max(polygon_.rect.top - top, 0)) &
                (~0U >> std::max(top + block_side - 1 - polygon_.rect.bottom, 0));
            hn::StoreU(hn::IfThenElseZero(hn::FirstN(Words(), 1), hn::Set(Words(), rows)), Words(),
                       strip.rows + index);
            strip.nearest[index] = nearest_[lane];
            strip.pieces[index] = {at_strips_[lane], plane_.per_x, plane_.per_y, farthest_[lane]};
            strip.piece_count = std::min(index + 1, buffer_.most_pieces);
        }
        for (const std::int32_t entry : std::span(merges, merge_count)) {
            const int lane = entry & (block_side - 1);
            const int left = entry & -block_side;
            const float at_block = at_strips_[lane] + static_cast<float>(left) * plane_.per_x;
            merge(buffer_.strips[first + lane], left, *spans_[lane],
                  pick_max(at_block + to_farthest_, farthest_[lane]));
        }
    }

    static HWY_INLINE std::uint32_t ones_if(bool holds) { return holds ? ~0U : 0U; }

    static HWY_INLINE std::uint32_t ones_if_any(WordVec bits) {
        return ones_if(!hn::AllTrue(Words(), hn::Eq(bits, hn::Zero(Words()))));
    }

    static HWY_INLINE std::uint32_t pick(std::uint32_t ones, std::uint32_t yes, std::uint32_t no) {
        return no ^ ((yes ^ no) & ones);
    }

    /// A block cannot keep three bounds. New pixels join its layer, or replace one that lies much
    /// farther back. Once the two cover the block, the farther of them is its floor. No branch here
    /// could be predicted, so depths are picked as words, which keep the order of positive floats.
    HWY_INLINE void merge(Strip& strip, int left, const RowSpans& spans, float nearness) {
        const int column = block_of(left);
        const float floor = strip.floors[column];
        const float layer = strip.layers[column];
        const std::uint32_t has_layer = ones_if(layer > floor);
        const std::uint32_t keeps = has_layer & ones_if(nearness - layer <= layer - floor);

        std::uint32_t* mask = strip.masks[column].data();
        auto fresh = hn::Zero(Words());
        auto open = fresh;
        for (int part = 0; part < parts; ++part) {
            const auto added =
                hn::AndNot(bits_from(spans.ends, part, left), bits_from(spans.begins, part, left));
            const auto old =
                hn::And(hn::Load(Words(), mask + first_row_of(part)), hn::Set(Words(), keeps));
            hn::Store(hn::Or(old, added), Words(), mask + first_row_of(part));
            fresh = hn::Or(fresh, hn::AndNot(old, added));
            open = hn::Or(open, hn::Not(hn::Or(old, added)));
        }
        const auto word = [](float value) { return bits_as<std::uint32_t>(value); };
        const std::uint32_t adds = ones_if_any(fresh);
        const std::uint32_t farther = std::min(word(layer) | ~keeps, word(nearness));
        strip.layers[column] = bits_as<float>(pick(adds, farther, word(layer) & keeps));
        strip.floors[column] = bits_as<float>(pick(ones_if_any(open), word(floor), farther));
        gains_ |= word(nearness) >
                  pick(adds, word(floor * least_gain_), word(layer * least_gain_) | ~keeps);
    }

    DepthBuffer& buffer_;
    const ScreenPolygon& polygon_;
    const std::span<const Seam> seams_;
    const DepthPlane plane_;
    const float least_gain_;
    /// From the first pixel of a block.
    const float to_nearest_ = plane_.greatest_gain(block_side, block_side);
    const float to_farthest_ = plane_.least_gain(block_side, block_side);

    // For each of a vector of strips: the pixels that some row may have, and that all rows have.
    alignas(64) std::int32_t begins_[max_lanes], ends_[max_lanes];
    alignas(64) std::int32_t inner_begins_[max_lanes], inner_ends_[max_lanes];
    alignas(64) float at_strips_[max_lanes], farthest_[max_lanes], nearest_[max_lanes];
    const RowSpans* spans_[max_lanes];

    bool gains_ = false;
    std::uint32_t shown_ = 0;  ///< The lanes in which it is not behind all floors.
    Run runs_[most_runs];
    std::size_t run_count_ = 0;
};

HWY_NOINLINE bool draw_polygon(DepthBuffer& buffer, const ScreenPolygon& polygon,
                               std::span<const Seam> seams, Band band, float least_gain) {
    if (polygon.rect.top > polygon.rect.bottom) return false;
    const Band rows{block_of(polygon.rect.top), block_of(polygon.rect.bottom) + 1};
    return PolygonPainter(buffer, polygon, seams, least_gain).draw(rows.within(band));
}

HWY_INLINE bool draw_with_joints(DepthBuffer& buffer, const ScreenPolygon& polygon,
                                 const EdgeTable& table, Band band, float least_gain) {
    const SeamedPolygon seamed(polygon, table);
    bool gains = draw_polygon(buffer, seamed.polygon, seamed.seams(), band, least_gain);
    Filler filler;
    for (const Seam& crease : seamed.creases()) {
        fill_crease(crease, filler);
        gains |= draw_polygon(buffer, filler.polygon, {}, band, least_gain);
    }
    const PixelRect screen{0, 0, buffer.width - 1, buffer.height - 1};
    for (unsigned corners = polygon.doubtful_corners; corners != 0; corners &= corners - 1) {
        if (fill_corner(polygon.edges[std::countr_zero(corners)], table, screen, filler)) {
            gains |= draw_polygon(buffer, filler.polygon, {}, band, least_gain);
        }
    }
    return gains;
}

HWY_NOINLINE void draw_polygons(DepthBuffer& buffer, std::span<const QueuedPolygon> polygons,
                                const EdgeTable& table, Band band, float least_gain,
                                std::uint64_t* improved) {
    for (std::size_t first = 0; first < polygons.size(); first += 64) {
        const auto group =
            polygons.subspan(first, std::min<std::size_t>(64, polygons.size() - first));
        std::uint64_t in_band = 0;
        for (std::size_t index = 0; index < group.size(); ++index) {
            in_band |= std::uint64_t{!group[index].rows.within(band).empty()} << index;
        }
        if (band.end - band.first < std::ssize(buffer.strips)) {
            // Other cores have just written them.
            for (std::uint64_t left = in_band; left != 0; left &= left - 1) {
                prefetch(*group[std::countr_zero(left)].polygon);
            }
            for (std::uint64_t left = in_band; left != 0; left &= left - 1) {
                const ScreenPolygon& polygon = *group[std::countr_zero(left)].polygon;
                prefetch_outline(polygon);
                prefetch(table.partners[polygon.edges - table.edges]);
            }
        }
        std::uint64_t gains = 0;
        for (; in_band != 0; in_band &= in_band - 1) {
            const int index = std::countr_zero(in_band);
            gains |= std::uint64_t{draw_with_joints(buffer, *group[index].polygon, table, band,
                                                    least_gain)}
                     << index;
        }
        improved[first / 64] = gains;
    }
}

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
