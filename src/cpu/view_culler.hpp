#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cpu/occlusion/occlusion_pass.hpp"
#include "cpu/occlusion/payoff.hpp"
#include "cpu/view_results.hpp"

namespace sightline {

/// What the views of one culler have in common.
struct SharedCullState {
    SharedCullState(std::shared_ptr<const SceneData> scene_data, const CpuOptions& cpu_options)
        : scene(std::move(scene_data)),
          options(cpu_options),
          workers(options.jobs, options.threads) {}

    /// Catches up with the scene, which must be committed.
    void prepare_occlusion();

    std::shared_ptr<const SceneData> scene;
    CpuOptions options;
    Workers workers;
    OccluderLibrary library;
    std::vector<LeafVisit> visits;
    std::vector<ViewResults::SortEntry> sort_entries;
    std::optional<OcclusionScratch> occlusion;
};

/// One view, from frame to frame.
class ViewCuller {
public:
    /// Takes this frame's camera.
    void aim(const View& view, const ViewSetup& setup, const CpuOptions& options) noexcept;

    /// Whether a plain frustum traversal is all that this frame needs. The caller then runs it,
    /// together with that of other views, between `start_plain` and `finish_plain`.
    [[nodiscard]] bool is_plain(const SharedCullState& shared) const noexcept;
    IdList start_plain(const SceneData& scene);
    void finish_plain(const SharedCullState& shared, const IdList& list) noexcept;

    /// For a frame that is not plain. `views` are all of the call's.
    void cull(SharedCullState& shared, std::span<const ViewCuller> views);

    /// Its readers must be culled before it.
    [[nodiscard]] bool tests_readers() const noexcept { return setup_.casters.tests_readers; }

    [[nodiscard]] const ViewFrustum& frustum() const noexcept { return frustum_; }
    [[nodiscard]] const ScreenSpace& screen() const noexcept { return screen_; }
    [[nodiscard]] const ViewResults& results() const noexcept { return results_; }
    [[nodiscard]] const CpuCounters& counters() const noexcept { return counters_; }
    [[nodiscard]] const TargetFacts& target() const noexcept { return setup_.target; }

    /// Null if this frame had no occlusion.
    [[nodiscard]] const DepthBuffer* depth() const noexcept {
        return has_depth_ ? &buffer_ : nullptr;
    }

private:
    [[nodiscard]] bool wants_occlusion() const noexcept;
    void cull_by_frustum(const FrameView& frame, SharedCullState& shared,
                         std::span<const ViewCuller> views);
    void cull_by_occlusion(const FrameView& frame, SharedCullState& shared,
                           std::span<const ViewCuller> views);
    void fill_results(const FrameView& frame, SharedCullState& shared,
                      std::span<const ViewCuller> views);
    void end_frame_without_occlusion() noexcept;

    View view_;  ///< Its spans are the host's, and last only as long as the call.
    ViewSetup setup_;
    ViewFrustum frustum_;
    ScreenSpace screen_;

    ViewResults results_;
    CpuCounters counters_;
    DepthBuffer buffer_;
    bool has_depth_ = false;

    OcclusionHistory history_;
    Payoff payoff_;
    std::uint64_t library_version_ = 0;
    /// The frames with occlusion since the camera last moved, and since anything last changed.
    std::uint32_t frames_at_rest_ = 0;
    std::uint32_t frames_unchanged_ = 0;
};

}  // namespace sightline
