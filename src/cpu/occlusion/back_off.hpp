#pragma once

#include <cstdint>
#include <span>

#include "cpu/occlusion/frame_view.hpp"
#include "frustum/leaf_walk.hpp"

namespace sightline {

/// Decides when a view's occlusion is not worth its time. It goes by counts alone, so the same
/// frames always give the same lists.
class BackOff {
public:
    [[nodiscard]] bool suspended() const noexcept { return frames_left_ != 0; }

    /// Follows a frame with occlusion.
    void review(const FrameView& frame, std::span<const LeafVisit> visits,
                const CpuCounters& work) noexcept;

    /// Follows a frame without, which kept this many instances.
    void rest(std::size_t in_frustum) noexcept;

private:
    static constexpr std::uint32_t shortest_rest = 32;

    std::uint32_t frames_to_review_ = 5;  ///< A view at rest from the start settles before it.
    std::uint32_t frames_left_ = 0;
    std::uint32_t next_rest_ = shortest_rest;
    std::size_t first_in_frustum_ = 0;  ///< Of this rest.
};

}  // namespace sightline
