#pragma once

#include <array>
#include <cstdint>
#include <new>
#include <vector>

namespace sightline {

inline constexpr int tile_width = 8;
inline constexpr int tile_height = 4;
inline constexpr int block_side = 32;
inline constexpr int tiles_across = block_side / tile_width;
inline constexpr int tiles_in_block = tiles_across * (block_side / tile_height);

/// No kernel uses more lanes, so arrays that kernels read are padded to a multiple of this.
inline constexpr int max_lanes = 8;

/// 32x32 pixels as tiles of 8x4, row by row. Each tile has two lower bounds on nearness, as in
/// Hasselgren, Andersson and Akenine-Moeller, "Masked Software Occlusion Culling" (2016).
struct alignas(64) Block {
    std::array<float, tiles_in_block> floor;         ///< Holds for all of the tile.
    std::array<float, tiles_in_block> layer;         ///< Holds for the pixels of `mask`.
    std::array<std::uint32_t, tiles_in_block> mask;  ///< Bit `8 * row + column`.
};

/// Threads own rows of blocks. Rows that start on a cache line keep them out of each other's way.
template <typename Value>
struct CacheLineAllocator {
    using value_type = Value;
    static constexpr std::align_val_t alignment{64};

    CacheLineAllocator() = default;
    template <typename Other>
    CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) noexcept {}

    Value* allocate(std::size_t count) {
        return static_cast<Value*>(::operator new(count * sizeof(Value), alignment));
    }
    void deallocate(Value* values, std::size_t /*count*/) noexcept {
        ::operator delete(values, alignment);
    }
    bool operator==(const CacheLineAllocator&) const = default;
};

/// Which parts of a block mean anything. Clearing these is much less work than clearing blocks.
enum class BlockState : std::uint32_t { empty, floors, floors_and_layers };

/// For each pixel of a viewport, a nearness that the host's picture reaches at every sample: 0 on
/// the far plane, 1 on the near one. Pixels past the viewport repeat its last row and column.
struct DepthBuffer {
    int width = 0;
    int height = 0;
    int block_rows = 0;
    int stride = 0;  ///< Blocks from one row to the next.
    std::vector<Block> blocks;
    std::vector<BlockState, CacheLineAllocator<BlockState>> states;
    /// The least floor of each block, then padding.
    std::vector<float, CacheLineAllocator<float>> block_floors;

    void clear(std::uint32_t new_width, std::uint32_t new_height);

    /// Streams the floors into this core's cache. After other cores have drawn, that is much faster
    /// than missing them one at a time.
    void prefetch_floors() const noexcept;

    [[nodiscard]] float nearness(int x, int y) const noexcept {
        const int index = y / block_side * stride + x / block_side;
        if (states[index] == BlockState::empty) return 0;
        const Block& block = blocks[index];
        const int tile = y % block_side / tile_height * tiles_across + x % block_side / tile_width;
        const int bit = y % tile_height * tile_width + x % tile_width;
        const bool in_layer = states[index] == BlockState::floors_and_layers &&
                              (block.mask[tile] >> bit & 1U) != 0 &&
                              block.layer[tile] > block.floor[tile];
        return in_layer ? block.layer[tile] : block.floor[tile];
    }
};

}  // namespace sightline
