#include "cpu/occlusion/depth_buffer.hpp"

#include "support/prefetch.hpp"

namespace sightline {

void DepthBuffer::clear(std::uint32_t new_width, std::uint32_t new_height) {
    const auto blocks_along = [](std::uint32_t pixels) {
        return static_cast<int>((pixels + block_side - 1) / block_side);
    };
    constexpr int floors_in_line = 16;
    stride = (blocks_along(new_width) + floors_in_line - 1) / floors_in_line * floors_in_line;
    block_rows = blocks_along(new_height);
    width = static_cast<int>(new_width);
    height = static_cast<int>(new_height);

    const std::size_t count = static_cast<std::size_t>(stride) * block_rows;
    if (blocks.size() < count) blocks.resize(count);
    states.assign(count, BlockState::empty);
    block_floors.assign(count + max_lanes, 0.0F);
}

void DepthBuffer::prefetch_floors() const noexcept {
    for (std::size_t index = 0; index < states.size(); ++index) {
        // Tests seldom look inside a block that no edge crosses.
        if (states[index] == BlockState::floors_and_layers) prefetch(blocks[index].floor);
    }
}

}  // namespace sightline
