#pragma once

#include <cstdint>
#include <span>

#include "cpu/occlusion/frame_view.hpp"
#include "cpu/occlusion/work.hpp"
#include "frustum/leaf_walk.hpp"
#include "policy/back_off.hpp"

namespace sightline {

/// Weighs what a view's occlusion hides against the work of finding it, for the back-off rule.
class Payoff {
public:
    [[nodiscard]] bool suspended() const noexcept { return back_off_.resting(); }

    /// Follows a frame with occlusion.
    void review(const FrameView& frame, std::span<const LeafVisit> visits,
                const Work& work) noexcept;

    /// Follows a frame without, which kept this many instances.
    void rest(std::size_t in_frustum) noexcept {
        back_off_.observe_rest(static_cast<std::uint32_t>(in_frustum));
    }

private:
    /// A view that is still from the start settles before its patience ends.
    BackOff back_off_{{.patience = 5, .probe = 2, .first_rest = 64, .longest_rest = 512}};
    std::uint32_t frames_to_review_ = 0;
};

}  // namespace sightline
