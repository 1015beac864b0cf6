#pragma once

#include <memory>
#include <optional>

#include "gpu/frame_view.hpp"
#include "gpu/list_layout.hpp"
#include "gpu/view_tables.hpp"

namespace sightline::gpu {

/// The host's buffer of transforms, as bound at `bind_transforms`.
struct TransformSource {
    std::uint32_t first_word = 0;
    std::uint32_t count = 0;
    std::uint32_t stride_words = 0;
    bool rows = false;
    DVec3 origin{};
};

/// All of GPU culling but the graphics API: it turns each phase of a frame into a Plan. Its
/// functions throw `Error` and `std::bad_alloc`.
class Planner {
public:
    Planner(std::shared_ptr<const SceneData> scene, const GpuOptions& options,
            const GpuFeatures& features, PlanBuilder& builder);

    /// Those that a frame with single-sampled depth and no transform buffer runs.
    [[nodiscard]] std::vector<Program> usual_programs() const;

    /// The number that the next early phase gives its frame.
    [[nodiscard]] std::uint64_t next_frame() const { return frame_ + 1; }

    /// A plan is valid until the next.
    Plan plan_early(std::span<const View> views, const std::optional<TransformSource>& transforms);

    /// Checks that a late phase is due, and says for each view whether it asked for occlusion.
    [[nodiscard]] const std::vector<bool>& views_needing_depth() const;

    /// Takes a depth for each view. The frame stays open until `end_frame`.
    Plan plan_late(std::span<const DepthSource> depths);
    void end_frame() { phase_ = Phase::between_frames; }

    [[nodiscard]] FrameView frame_view(std::uint32_t view) const;

    void discard_frame() noexcept;

    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::uint32_t view) const noexcept;
    [[nodiscard]] GpuReport report() const { return report_.report(); }
    [[nodiscard]] const BufferSet& buffers() const { return buffers_; }

private:
    enum class Phase : std::uint8_t { between_frames, late_optional, late_due };

    void read_report();
    void start_views(std::span<const View> views);
    void deal_tasks();
    void plan_placing(const TransformSource& transforms);
    void plan_cull(std::uint32_t phase);
    void plan_depth_passes(ViewWork pass, std::span<const DepthSource> depths);
    Plan plan_lists(std::uint32_t phase, bool ends_frame);

    [[nodiscard]] bool is_odd_frame() const { return frame_ % 2 != 0; }
    [[nodiscard]] CullConstants constants_for(std::uint32_t phase) const;
    [[nodiscard]] WorkShapes shapes_for(std::uint32_t phase) const;
    [[nodiscard]] bool has(std::uint32_t bits) const { return (variant_ & bits) != 0; }
    [[nodiscard]] std::span<const ViewState> views() const { return {views_.data(), view_count_}; }

    std::shared_ptr<const SceneData> scene_;
    std::uint32_t variant_;
    bool backs_off_;
    PlanBuilder& builder_;
    BufferSet buffers_;
    SceneTables tables_;
    ViewGroups groups_;
    ListLayout layout_;
    ViewTables view_tables_;
    std::array<std::array<CullDispatch, 2>, 2> cull_dispatches_{};  // Of each phase.

    std::uint64_t frame_ = 0;
    Phase phase_ = Phase::between_frames;
    bool discardable_ = false;
    std::vector<ViewState> views_;
    std::uint32_t view_count_ = 0;
    std::vector<ViewSetup> new_setups_;
    std::vector<bool> needs_depth_;
    std::vector<PendingReport> pending_;
    FrameReport report_;
};

}  // namespace sightline::gpu
