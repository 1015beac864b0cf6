#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace sightline {

inline constexpr int block_side = 32;

/// No kernel uses more lanes, so arrays that kernels read are padded to a multiple of this.
inline constexpr int max_lanes = 16;

/// A convex shape in the rows of one strip: the pixels from `begins[row]` up to `ends[row]`.
struct alignas(64) RowSpans {
    std::array<std::int16_t, block_side> begins, ends;
};

/// A polygon cut to one strip.
struct Piece {
    float nearness, per_x, per_y;  ///< Its plane, from the strip's first pixel.
    float farthest;                ///< Another bound, for all its pixels.

    [[nodiscard]] float at(int x, int row) const noexcept {
        return std::max(farthest,
                        nearness + per_y * static_cast<float>(row) + per_x * static_cast<float>(x));
    }
};

/// The pixels of a block that its unfinished layer covers: a word for each row.
struct alignas(64) BlockMask : std::array<std::uint32_t, block_side> {};

/// 32 rows of pixels. Threads may draw different strips at once.
struct alignas(64) Strip {
    float* floors;  ///< For each block, a nearness that holds for all of it.
    float* layers;  ///< One that holds for its mask. The mask is void unless this passes the floor.
    BlockMask* masks;

    // For each piece. The first four tell which of them a test must look at.
    std::int32_t* begins;
    std::int32_t* ends;
    std::uint32_t* rows;  ///< A bit for each. After the last piece come zeros.
    float* nearest;
    Piece* pieces;
    RowSpans* spans;
    int piece_count;
};

/// Bounds on the nearness that the host's picture reaches at every sample of a pixel: 0 on the far
/// plane, and more toward the eye.
///
/// Blocks of 32x32 pixels settle most tests. They merge polygons as in Hasselgren, Andersson and
/// Akenine-Moeller, "Masked Software Occlusion Culling" (2016). For the rest, each strip lists its
/// polygons' own spans and planes, so that no pixel and no depth is rounded away.
class DepthBuffer {
public:
    int width = 0;
    int height = 0;
    int stride = 0;       ///< Blocks from one strip's floors to the next one's.
    int most_pieces = 0;  ///< In a strip. Further polygons pass through one spare, into its blocks.
    std::vector<Strip> strips;

    void clear(std::uint32_t new_width, std::uint32_t new_height);

    /// What the blocks alone know of a pixel.
    [[nodiscard]] float rough_nearness(int x, int y) const noexcept {
        const Strip& strip = strips[y / block_side];
        const int column = x / block_side;
        const bool in_layer = strip.layers[column] > strip.floors[column] &&
                              (strip.masks[column][y % block_side] >> x % block_side & 1U) != 0;
        return in_layer ? strip.layers[column] : strip.floors[column];
    }

    /// Whether anything that is known of a pixel passes `nearness`.
    [[nodiscard]] bool is_nearer(int x, int y, float nearness) const noexcept;

    /// All that is known of a row of pixels.
    void read_row(int y, std::span<float> nearness) const noexcept;

private:
    template <typename Value>
    struct alignas(64) Line : std::array<Value, max_lanes> {};

    /// All floors, then all layers. A vector of them can start at any block of a strip.
    std::vector<Line<float>> depths_;
    std::vector<Line<std::int32_t>> extents_;
    std::vector<Line<std::uint32_t>> rows_;
    std::vector<Line<float>> nearest_;
    // Left uninitialised, so that only what is used of them is ever touched.
    std::unique_ptr<BlockMask[]> masks_;
    std::unique_ptr<Piece[]> pieces_;
    std::unique_ptr<RowSpans[]> spans_;
    std::size_t block_capacity_ = 0;
    std::size_t piece_capacity_ = 0;
    std::size_t spans_capacity_ = 0;
};

}  // namespace sightline
