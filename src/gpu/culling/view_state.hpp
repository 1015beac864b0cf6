#pragma once

#include "geometry/jump_detector.hpp"
#include "gpu/culling/frame_report.hpp"
#include "gpu/culling/list_reuse.hpp"
#include "gpu/culling/settings.hpp"
#include "gpu/culling/view_reach.hpp"
#include "gpu/tables/view_constants.hpp"
#include "policy/back_off.hpp"

namespace sightline::gpu {

enum class Phase : std::uint8_t { early, late };

bool asks_for_occlusion(const View& view);

/// Of the view's pyramid, and of its map of receivers.
std::uint32_t tile_count(const View& view);
std::uint32_t receiver_tile_count(const View& view);

/// What one view does in this frame, and what it remembers of earlier ones.
class ViewState {
public:
    explicit ViewState(const Settings& settings);

    struct Start {
        std::uint64_t frame = 0;
        std::uint32_t first_cell = 0;
        bool continues = false;  ///< The view had the last frame, and the device still has that.
        ListReuse::SceneHas scene;
    };

    /// A frame takes these three steps, each for all its views. This one decides what is tested.
    void begin_frame(const View& view, const ViewSetup& setup, const Start& start);

    /// Decides whether to test against the readers' pyramids.
    void find_readers(std::span<const ViewState> views);

    /// What has happened since the last frame to all that its list depends on.
    struct Changes {
        bool scratch_lost = false;
        bool list_lost =
            false;           ///< Or the scene has been edited in a way that could make it wrong.
        bool moves = false;  ///< Instances in it may have moved to another level.
        bool same_places = false;
        std::uint64_t key_revision = 0;
    };
    void choose_early_list(const Changes& changes);

    /// Takes in the report of an earlier frame, which ran `tests`.
    void observe(ViewTests tests, const ViewOutcome& outcome);

    [[nodiscard]] const View& view() const { return view_; }
    [[nodiscard]] const ViewSetup& setup() const { return setup_; }
    [[nodiscard]] const PackedView& packed() const { return packed_; }
    [[nodiscard]] ViewTests tests() const { return tests_; }
    [[nodiscard]] EarlyList early_list() const { return early_; }
    [[nodiscard]] bool builds_pyramid() const { return tests_ >= ViewTests::rectangles; }
    [[nodiscard]] bool tests_readers() const { return packed_.casters.reader_count != 0; }
    [[nodiscard]] bool may_have_two_phases() const {
        return view_.occlusion && !settings_->reprojection;
    }
    [[nodiscard]] bool has_two_phases() const {
        return builds_pyramid() && !settings_->reprojection;
    }

    [[nodiscard]] bool culls_in(Phase phase) const;
    [[nodiscard]] bool writes_in(Phase phase) const {
        return culls_in(phase) || (phase == Phase::early && early_ == EarlyList::rewritten);
    }

    /// Which of the two sets of marks the phase writes its first list from.
    [[nodiscard]] std::uint32_t set_in(Phase phase) const {
        return phase == Phase::early ? early_set_ : last_set_;
    }

    /// How many members a recent frame found in its frustum, and kept. At first, more than any has.
    [[nodiscard]] std::uint32_t recently_in_frustum() const { return in_frustum_; }
    [[nodiscard]] std::uint32_t recently_kept() const { return kept_; }

    ViewReach reach;  ///< Of this frame, before its first step.

private:
    ViewTests choose_tests();

    const Settings* settings_;
    View view_;
    ViewSetup setup_;
    PackedView packed_{};
    ViewTests tests_ = ViewTests::frustum;
    EarlyList early_ = EarlyList::none;

    BackOff occlusion_back_off_;
    BackOff faces_back_off_;
    JumpDetector jump_detector_;
    ListReuse reuse_;
    bool suits_last_list_ = false;
    bool wrote_list_ = false;
    bool occluders_are_unsteady_ = false;
    double kept_ns_ = 0;  // What a recent frame took to draw.
    std::uint32_t in_frustum_ = ~0U;
    std::uint32_t kept_ = ~0U;
    std::uint32_t frames_reused_ = 0;

    std::uint32_t early_set_ = 0;
    std::uint32_t last_set_ = 0;
    std::uint64_t key_revision_ = 0;  // When it last made marks.
};

}  // namespace sightline::gpu
