#pragma once

#include "geometry/view_setup.hpp"
#include "gpu/plan/plan.hpp"

namespace sightline::gpu {

/// A view of the frame that was last begun. Its spans are the host's, and must not be read.
struct FrameView {
    std::uint64_t frame;
    std::uint32_t index;
    const View& view;
    const ViewSetup& setup;
    BufferRange pyramid;  ///< It has no buffer until the frame's late phase has built this view's.
    std::uint32_t first_cell;
    bool reads_back;  ///< Every frame has a `Barrier::before_read_back`.
};

}  // namespace sightline::gpu
