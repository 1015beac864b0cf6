#pragma once

#include <memory>
#include <optional>

#include "gpu/culling/phase_planner.hpp"
#include "gpu/tables/frame_view.hpp"

namespace sightline::gpu {

/// All of GPU culling but the graphics API: it turns each phase of a frame into a Plan. Its
/// functions throw `Error` and `std::bad_alloc`.
class Planner {
public:
    Planner(std::shared_ptr<const SceneData> scene, const GpuOptions& options,
            const GpuFeatures& features, PlanBuilder& builder);

    [[nodiscard]] std::vector<Program> usual_programs() const {
        return phases_.programs().usual(*scene_);
    }
    [[nodiscard]] std::vector<Program> all_programs() const { return phases_.programs().all(); }

    /// The number that the next early phase gives its frame.
    [[nodiscard]] std::uint64_t next_frame() const { return frame_ + 1; }

    /// A plan is valid until the next. It is empty if all views reuse their lists of an unchanged
    /// scene.
    Plan plan_early(std::span<const View> views, const std::optional<TransformSource>& transforms);

    /// Checks that a late phase is due, and says for each view whether it asked for occlusion.
    [[nodiscard]] const std::vector<bool>& views_needing_depth() const;

    /// Takes a depth for each view. The frame stays open until `end_frame`.
    Plan plan_late(std::span<const DepthSource> depths);
    void end_frame() { stage_ = Stage::between_frames; }

    [[nodiscard]] FrameView frame_view(std::uint32_t view) const;

    void discard_frame() noexcept;

    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::uint32_t view) const noexcept;
    [[nodiscard]] GpuReport report() const;
    [[nodiscard]] const ListLayout& lists() const { return lists_; }

private:
    enum class Stage : std::uint8_t { between_frames, late_optional, late_due };

    void check_call(std::span<const View> views);
    void read_report();
    void start_views(std::span<const View> views);
    void lay_out_lists();
    Plan plan_early_passes(const std::optional<TransformSource>& transforms);
    void begin_phase(Phase phase, std::span<const DepthSource> depths);
    Plan finish_phase(bool ends_frame);

    [[nodiscard]] std::span<const ViewState> views() const { return {views_.data(), view_count_}; }
    [[nodiscard]] bool any_view_culls_in(Phase phase) const;
    [[nodiscard]] PendingReport& pending() { return pending_[frame_ % pending_.size()]; }

    std::shared_ptr<const SceneData> scene_;
    Settings settings_;
    PlanBuilder& builder_;
    WorkShapes shapes_;
    SceneTables tables_;
    ScratchLayout scratch_;
    ListLayout lists_;
    PhasePlanner phases_;
    Buffer& pyramid_;
    Buffer& report_buffer_;

    std::uint64_t frame_ = 0;
    Stage stage_ = Stage::between_frames;
    bool discardable_ = false;
    std::vector<ViewState> views_;
    std::uint32_t view_count_ = 0;
    std::vector<ViewSetup> new_setups_;
    std::vector<bool> needs_depth_;
    std::vector<PendingReport> pending_;
    FrameReport report_;
};

}  // namespace sightline::gpu
