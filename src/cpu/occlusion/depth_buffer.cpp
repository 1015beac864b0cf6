#include "cpu/occlusion/depth_buffer.hpp"

#include <algorithm>

namespace sightline {
namespace {

int groups_of(int size, int count) {
    return (count + size - 1) / size;
}

template <typename Value>
void make_room(std::unique_ptr<Value[]>& values, std::size_t& capacity, std::size_t count) {
    if (capacity >= count) return;
    values.reset(new Value[count]);
    capacity = count;
}

}  // namespace

void DepthBuffer::clear(std::uint32_t new_width, std::uint32_t new_height) {
    constexpr int pixels_for_each_piece = 4;
    constexpr int fewest_pieces = 256;
    width = static_cast<int>(new_width);
    height = static_cast<int>(new_height);
    const std::size_t rows = groups_of(block_side, height);
    const int lines = groups_of(max_lanes, groups_of(block_side, width) + max_lanes - 1);
    const int groups = groups_of(max_lanes, std::max(width / pixels_for_each_piece, fewest_pieces));
    const int room = groups * max_lanes;
    stride = lines * max_lanes;
    most_pieces = room - 1;

    make_room(masks_, block_capacity_, rows * stride);
    make_room(pieces_, piece_capacity_, rows * room);
    make_room(spans_, spans_capacity_, rows * room);
    extents_.resize(2 * rows * groups);
    rows_.resize(rows * (groups + 1));
    nearest_.resize(rows * groups);
    depths_.assign(2 * rows * lines, {});
    strips.resize(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        strips[row] = {.floors = depths_[row * lines].data(),
                       .layers = depths_[(rows + row) * lines].data(),
                       .masks = &masks_[row * stride],
                       .begins = extents_[2 * row * groups].data(),
                       .ends = extents_[(2 * row + 1) * groups].data(),
                       .rows = rows_[row * (groups + 1)].data(),
                       .nearest = nearest_[row * groups].data(),
                       .pieces = &pieces_[row * room],
                       .spans = &spans_[row * room]};
    }
}

bool DepthBuffer::is_nearer(int x, int y, float nearness) const noexcept {
    if (rough_nearness(x, y) > nearness) return true;
    const Strip& strip = strips[y / block_side];
    const int row = y % block_side;
    for (int index = 0; index < strip.piece_count; ++index) {
        if ((x < strip.begins[index]) | (x >= strip.ends[index])) continue;
        const RowSpans& spans = strip.spans[index];
        if (x >= spans.begins[row] && x < spans.ends[row] &&
            strip.pieces[index].at(x, row) > nearness) {
            return true;
        }
    }
    return false;
}

void DepthBuffer::read_row(int y, std::span<float> nearness) const noexcept {
    for (int x = 0; x < width; ++x) nearness[x] = rough_nearness(x, y);
    const Strip& strip = strips[y / block_side];
    const int row = y % block_side;
    for (int index = 0; index < strip.piece_count; ++index) {
        const int end = std::min<int>(strip.spans[index].ends[row], width);
        for (int x = strip.spans[index].begins[row]; x < end; ++x) {
            nearness[x] = std::max(nearness[x], strip.pieces[index].at(x, row));
        }
    }
}

}  // namespace sightline
