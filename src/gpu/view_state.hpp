#pragma once

#include "geometry/jump_detector.hpp"
#include "gpu/back_off.hpp"
#include "gpu/frame_report.hpp"
#include "gpu/view_constants.hpp"

namespace sightline::gpu {

bool asks_for_occlusion(const View& view);

/// Of the view's pyramid.
std::uint32_t tile_count(const View& view);

/// What one view does in this frame, and what it remembers of earlier ones.
class ViewState {
public:
    /// `variant` has the options' `with_` bits.
    ViewState(std::uint32_t variant, bool backs_off) : variant_(variant), backs_off_(backs_off) {}

    /// Decides what the frame tests. `continues` says that the device still has the view's last
    /// one.
    void begin_frame(const View& view, const ViewSetup& setup, std::uint32_t first_cell,
                     bool continues);

    /// Once all of the frame's `views` have begun: decides whether to test against their pyramids.
    void find_readers(std::span<const ViewState> views);

    /// Takes in the report of an earlier frame, which did `work`.
    void observe(ViewWork work, const FrameReport::Saving& saving);

    [[nodiscard]] const View& view() const { return view_; }
    [[nodiscard]] const ViewSetup& setup() const { return setup_; }
    [[nodiscard]] ViewWork work() const { return work_; }
    [[nodiscard]] std::uint32_t first_cell() const { return first_cell_; }
    [[nodiscard]] bool builds_pyramid() const { return work_ >= ViewWork::rectangles; }
    [[nodiscard]] bool has_two_phases() const {
        return (builds_pyramid() && (variant_ & with_reprojection) == 0) || tests_readers();
    }
    [[nodiscard]] bool tests_readers() const { return row_.casters.reader_count != 0; }
    [[nodiscard]] const ViewRow& row() const { return row_; }

private:
    ViewWork choose_work();

    std::uint32_t variant_;
    bool backs_off_;
    View view_;
    ViewSetup setup_;
    ViewRow row_{};
    ViewWork work_ = ViewWork::frustum;
    std::uint32_t first_cell_ = 0;
    BackOff occlusion_back_off_;
    BackOff faces_back_off_;
    JumpDetector jump_detector_;
};

}  // namespace sightline::gpu
