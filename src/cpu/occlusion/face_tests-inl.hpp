// Tests oriented boxes against the polygons of strips. It is included once for each SIMD target.
#if defined(SIGHTLINE_FACE_TESTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_FACE_TESTS_INL
#undef SIGHTLINE_FACE_TESTS_INL
#else
#define SIGHTLINE_FACE_TESTS_INL
#endif

#include <bit>

#include "cpu/occlusion/box_faces-inl.hpp"
#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

/// Some of the pieces that overlap a box, by their places in its list.
struct PieceSet {
    static constexpr std::size_t word_bits = 64;
    static constexpr std::size_t capacity = 3 * word_bits;

    std::array<std::uint64_t, capacity / word_bits> words{};

    template <typename Visit>
    HWY_INLINE void for_each(std::size_t count, Visit visit) const {
        for (std::size_t first = 0; first < count; first += word_bits) {
            for (auto bits = words[first / word_bits]; bits != 0; bits &= bits - 1) {
                visit(first + std::countr_zero(bits));
            }
        }
    }
};

/// In each row of a strip, the run of pixels at which a box may still show. Spans that are in front
/// of the box eat into it from both ends.
class OpenRuns {
public:
    HWY_INLINE explicit OpenRuns(const RowSpans& box) {
        for (int part = 0; part < vectors; ++part) {
            begins_[part] = load(box.begins, part);
            ends_[part] = load(box.ends, part);
        }
    }

    [[nodiscard]] HWY_INLINE bool is_empty() const {
        auto open = hn::FirstN(Pixels(), 0);
        for (int part = 0; part < vectors; ++part)
            open = hn::Or(open, hn::Lt(begins_[part], ends_[part]));
        return !ops::any_true(Pixels(), open);
    }

    /// Returns whether no pixel is left. A span in the middle of a run counts only once others have
    /// reached it, so this goes round until nothing changes.
    HWY_INLINE bool close_with(std::span<const RowSpans* const> spans, const PieceSet& covers) {
        constexpr int most_rounds = 8;
        for (int round = 0; round < most_rounds; ++round) {
            const OpenRuns before = *this;
            covers.for_each(spans.size(), [&](std::size_t place) { narrow(*spans[place]); });
            auto open = hn::FirstN(Pixels(), 0);
            auto stuck = open;
            for (int part = 0; part < vectors; ++part) {
                const auto is_open = hn::Lt(begins_[part], ends_[part]);
                const auto same = hn::Or(hn::Eq(begins_[part], before.begins_[part]),
                                         hn::Eq(ends_[part], before.ends_[part]));
                open = hn::Or(open, is_open);
                stuck = hn::Or(stuck, hn::And(is_open, same));
            }
            if (!ops::any_true(Pixels(), open)) return true;
            if (ops::any_true(Pixels(), stuck)) return false;
        }
        return false;
    }

    /// Returns whether any pixel is both in these runs and in `spans`.
    HWY_INLINE bool intersect(const RowSpans& spans, RowSpans& common) const {
        auto any = hn::FirstN(Pixels(), 0);
        for (int part = 0; part < vectors; ++part) {
            const auto begin = hn::Max(begins_[part], load(spans.begins, part));
            const auto end = hn::Min(ends_[part], load(spans.ends, part));
            hn::Store(begin, Pixels(), &common.begins[part * rows]);
            hn::Store(end, Pixels(), &common.ends[part * rows]);
            any = hn::Or(any, hn::Lt(begin, end));
        }
        return ops::any_true(Pixels(), any);
    }

private:
    using Pixels = hn::CappedTag<std::int16_t, block_side>;
    static constexpr std::size_t rows = hn::MaxLanes(Pixels());
    static constexpr int vectors = block_side / rows;

    static HWY_INLINE hn::Vec<Pixels> load(const std::array<std::int16_t, block_side>& pixels,
                                           int part) {
        return hn::Load(Pixels(), &pixels[part * rows]);
    }

    HWY_INLINE void narrow(const RowSpans& cover) {
        for (int part = 0; part < vectors; ++part) {
            const auto begin = load(cover.begins, part);
            const auto end = load(cover.ends, part);
            begins_[part] = hn::IfThenElse(hn::Gt(begin, begins_[part]), begins_[part],
                                           hn::Max(begins_[part], end));
            ends_[part] =
                hn::IfThenElse(hn::Lt(end, ends_[part]), ends_[part], hn::Min(ends_[part], begin));
        }
    }

    hn::Vec<Pixels> begins_[vectors], ends_[vectors];
};

/// Tests one box, a strip at a time.
class FaceTester {
public:
    HWY_INLINE FaceTester(const DepthBuffer& buffer, const PixelRect& rect, const BoxFaces& faces,
                          int lane)
        : buffer_(buffer), rect_(rect), faces_(faces), lane_(lane), nearest_(faces.nearest[lane]) {
        for (int face = 0; face < BoxFaces::plane_count; ++face) {
            const DepthPlane plane{faces.anchor_x[lane], faces.anchor_y[lane],
                                   faces.nearness[face][lane], faces.per_x[face][lane],
                                   faces.per_y[face][lane]};
            planes_[face] = {plane.at(0, 0), plane.per_x, plane.per_y,
                             plane.greatest_gain(block_side, block_side)};
        }
    }

    /// A box that shows mostly does so in its middle, so the strips are taken from there.
    HWY_INLINE bool is_hidden() {
        const int first = block_of(rect_.top);
        const int last = block_of(rect_.bottom);
        int index = block_of((rect_.top + rect_.bottom) / 2);
        for (int left = last - first; left >= 0; --left) {
            if (!hides_strip(buffer_.strips[index], index * block_side)) return false;
            index = index == last ? first : index + 1;
        }
        if (is_covered_) return true;
        // Only an occluder ever culls a box, so one that has no pixel is tested at its neighbours.
        const auto is_behind = [&](int x, int y) { return buffer_.is_nearer(x, y, nearest_); };
        return is_behind(rect_.left, rect_.top) || is_behind(rect_.right, rect_.bottom);
    }

private:
    /// A front face's plane, from the first pixel of the viewport.
    struct Face {
        float nearness, per_x, per_y;
        float in_block;  ///< The most that it gains from the first pixel of a block.

        [[nodiscard]] HWY_INLINE float at_strip(int top) const {
            return nearness + per_y * static_cast<float>(top);
        }
    };

    /// More than about these are left out, which only keeps the box.
    static constexpr std::size_t most_pieces = PieceSet::capacity;
    static constexpr std::size_t most_trimmed = 64;

    HWY_INLINE bool hides_strip(const Strip& strip, int top) {
        PixelRange columns = find_doubtful(strip, top);
        is_covered_ |= columns.end - columns.begin <= rect_.right - rect_.left;
        if (columns.begin >= columns.end) return true;
        RowSpans box;
        const Spans spans = find_spans(top, columns);
        spans.store(box);
        if (is_wide_) {
            columns = spans.extent();
            if (columns.begin >= columns.end) return true;
        }
        sort_pieces(strip, top, columns);
        OpenRuns open(box);
        is_covered_ |= !open.is_empty();
        if (open.close_with({spans_, count_}, covers_)) return true;

        RowSpans trimmed[most_trimmed];
        std::size_t places[most_trimmed];
        std::size_t count = 0;
        std::uint64_t overlapping = 0;
        crossing_.for_each(count_, [&](std::size_t place) {
            if (count == most_trimmed) return;
            places[count] = place;
            overlapping |= std::uint64_t{open.intersect(*spans_[place], trimmed[count])} << count;
            ++count;
        });
        bool any = false;
        for (; overlapping != 0; overlapping &= overlapping - 1) {
            const int index = std::countr_zero(overlapping);
            const std::size_t place = places[index];
            const bool covers =
                keep_rows_in_front(strip.pieces[indices_[place]], top, trimmed[index]);
            spans_[place] = &trimmed[index];
            covers_.words[place / PieceSet::word_bits] |= std::uint64_t{covers}
                                                          << place % PieceSet::word_bits;
            any |= covers;
        }
        return any && open.close_with({spans_, count_}, covers_);
    }

    /// From the first block whose floor does not hide the box up to the last, in pixels.
    [[nodiscard]] HWY_INLINE PixelRange find_doubtful(const Strip& strip, int top) const {
        const int last = block_of(rect_.right);
        int begin = last + 1;
        int end = 0;
        for (int column = block_of(rect_.left); column <= last; column += lanes) {
            const auto columns = count_from(column);
            const auto floors = hn::LoadU(Floats(), strip.floors + column);
            auto shows =
                hn::And(hn::Le(floors, splat(nearest_)), is_less(columns, splat(last + 1)));
            if (!any_of(shows)) continue;
            auto nearest = splat(nearest_);
            for (const Face& plane : planes_) {
                const float in_first = plane.at_strip(top) + plane.in_block;
                nearest = hn::Min(nearest, add_product(splat(in_first), to_floats(columns),
                                                       splat(plane.per_x * block_side)));
            }
            shows = hn::And(shows, hn::Le(floors, hn::Max(nearest, splat(0.0F))));
            const std::uint32_t bits = bits_of(shows);
            if (bits == 0) continue;
            begin = std::min(begin, column + std::countr_zero(bits));
            end = column + static_cast<int>(std::bit_width(bits));
        }
        return {std::max(begin * block_side, rect_.left),
                std::min(end * block_side, rect_.right + 1)};
    }

    [[nodiscard]] HWY_INLINE Spans find_spans(int top, PixelRange columns) const {
        RowBounds bounds(top, top + block_side, columns);
        for (int edge = 0; edge < BoxFaces::edge_count; ++edge) {
            bounds.cut_by({faces_.anchor_y[lane_], faces_.slopes[edge][lane_],
                           faces_.lefts[edge][lane_], faces_.rights[edge][lane_]});
        }
        Spans spans;
        for (int part = 0; part < parts; ++part) {
            const auto in_rect =
                is_between(count_from(top + part * lanes), rect_.top, rect_.bottom + 1);
            spans.begins[part] = bounds.begin(part);
            spans.ends[part] =
                hn::IfThenElseZero(hn::RebindMask(Ints(), in_rect), bounds.end(part));
        }
        return spans;
    }

    /// Lists the pieces that are wholly in front of the box, and those that may be so in part.
    HWY_INLINE void sort_pieces(const Strip& strip, int top, PixelRange columns) {
        const float farthest = faces_.farthest[lane_];
        const int first_row = std::max(top, rect_.top);
        const int last_row = std::min(top + block_side - 1, rect_.bottom);
        const auto rows = hn::Set(
            Words(), (~0U << (first_row - top)) & (~0U >> (top + block_side - 1 - last_row)));
        std::size_t count = 0;
        for (int group = 0; group < strip.piece_count && count < most_pieces; group += 64) {
            std::uint64_t found = 0;
            for (int first = group; first < std::min(group + 64, strip.piece_count);
                 first += lanes) {
                const auto overlaps =
                    hn::And(is_less(hn::Load(Ints(), strip.begins + first), splat(columns.end)),
                            is_less(splat(columns.begin), hn::Load(Ints(), strip.ends + first)));
                const auto other_rows = hn::RebindMask(
                    Floats(), hn::Eq(hn::And(hn::Load(Words(), strip.rows + first), rows),
                                     hn::Zero(Words())));
                const auto in_range = hn::AndNot(
                    other_rows, hn::Gt(hn::Load(Floats(), strip.nearest + first), splat(farthest)));
                found |= std::uint64_t{bits_of(hn::And(overlaps, in_range))} << (first - group);
            }
            append(found, group, 1, indices_, count);
        }
        count_ = count = std::min(count, most_pieces);

        const float middle_x = static_cast<float>(columns.begin + columns.end - 1) / 2;
        const float middle_y = static_cast<float>(first_row + last_row - 2 * top) / 2;
        const float half_width = static_cast<float>(columns.end - 1 - columns.begin) / 2;
        const float half_height = static_cast<float>(last_row - first_row) / 2;
        const auto range_of = [&](float at_strip, float per_x, float per_y) {
            const float middle = at_strip + per_x * middle_x + per_y * middle_y;
            const float radius = std::abs(per_x) * half_width + std::abs(per_y) * half_height;
            return std::pair(middle - radius, middle + radius);
        };
        float nearest = nearest_;
        for (const Face& plane : planes_) {
            nearest =
                pick_min(nearest, range_of(plane.at_strip(top), plane.per_x, plane.per_y).second);
        }
        nearest = pick_max(nearest, 0.0F);

        for (std::size_t first = 0; first < count; first += PieceSet::word_bits) {
            std::uint64_t wholly = 0;
            std::uint64_t partly = 0;
            // Backwards, so that each bit is shifted to its place.
            for (std::size_t place = std::min(first + PieceSet::word_bits, count);
                 place-- > first;) {
                const Piece& piece = strip.pieces[indices_[place]];
                const auto [least, greatest] = range_of(piece.nearness, piece.per_x, piece.per_y);
                spans_[place] = &strip.spans[indices_[place]];
                prefetch(spans_[place]->begins);
                prefetch(spans_[place]->ends);
                wholly = 2 * wholly + (pick_max(least, piece.farthest) > nearest ? 1 : 0);
                partly = 2 * partly + (greatest > farthest ? 1 : 0);
            }
            covers_.words[first / PieceSet::word_bits] = wholly;
            crossing_.words[first / PieceSet::word_bits] = partly & ~wholly;
        }
    }

    /// Empties the rows in which a polygon is not in front of the box, and returns whether any is
    /// left. Both are planes, so what holds at the two ends of a row holds between them.
    HWY_INLINE bool keep_rows_in_front(const Piece& polygon, int top, RowSpans& spans) const {
        auto any = hn::FirstN(Floats(), 0);
        // The rows outside the box are empty. Skipping them pays only with narrow vectors.
        constexpr bool skips = parts > 4;
        const int first_row = skips ? std::max(rect_.top - top, 0) / lanes * lanes : 0;
        const int end_row = skips ? std::min(rect_.bottom + 1 - top, block_side) : block_side;
        auto y = to_floats(count_from(first_row));
        for (int row = first_row; row < end_row; row += lanes) {
            const auto begin = load_pixels(&spans.begins[row]);
            const auto end = load_pixels(&spans.ends[row]);
            const auto first_x = to_floats(begin);
            const auto last_x = to_floats(hn::Sub(end, splat(1)));
            const auto in_row = add_product(splat(polygon.nearness), y, splat(polygon.per_y));
            const auto first = add_product(in_row, first_x, splat(polygon.per_x));
            const auto last = add_product(in_row, last_x, splat(polygon.per_x));
            const auto least = hn::Min(first, last);

            auto in_front = hn::Gt(least, splat(nearest_));
            for (const Face& plane : planes_) {
                const auto face = add_product(splat(plane.at_strip(top)), y, splat(plane.per_y));
                in_front = hn::Or(
                    in_front, hn::And(hn::Gt(first, add_product(face, first_x, splat(plane.per_x))),
                                      hn::Gt(last, add_product(face, last_x, splat(plane.per_x)))));
            }
            in_front = hn::And(in_front, hn::And(hn::Gt(least, splat(0.0F)), is_less(begin, end)));
            store_pixels(hn::IfThenElseZero(hn::RebindMask(Ints(), in_front), end),
                         &spans.ends[row]);
            any = hn::Or(any, in_front);
            y = hn::Add(y, splat(float{lanes}));
        }
        return any_of(any);
    }

    const DepthBuffer& buffer_;
    const PixelRect rect_;
    const BoxFaces& faces_;
    const int lane_;
    const float nearest_;
    bool is_covered_ = false;  ///< Some pixel or block.
    const bool is_wide_ = rect_.right - rect_.left > 2 * block_side;
    std::array<Face, BoxFaces::plane_count> planes_;

    // The pieces of one strip that overlap the box.
    std::int32_t indices_[most_pieces + 64 + 4];
    const RowSpans* spans_[most_pieces];
    std::size_t count_ = 0;
    PieceSet covers_, crossing_;
};

HWY_NOINLINE void find_faces(const ScreenSpace& screen, const Occludees& boxes, int first,
                             BoxFaces& faces) {
    FaceFinder(screen, boxes, first).store(faces);
}

HWY_NOINLINE std::uint64_t hidden_boxes(const DepthBuffer& buffer, const ScreenSpace& screen,
                                        const Occludees& boxes) {
    std::uint64_t hidden = 0;
    for (int first = 0; first < boxes.count; first += lanes) {
        BoxFaces faces;
        find_faces(screen, boxes, first, faces);
        for (int lane = 0; lane < std::min(lanes, boxes.count - first); ++lane) {
            const bool is_hidden =
                (faces.usable >> lane & 1U) != 0 &&
                FaceTester(buffer, boxes.rect(first + lane), faces, lane).is_hidden();
            hidden |= std::uint64_t{is_hidden} << (first + lane);
        }
    }
    return hidden;
}

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
