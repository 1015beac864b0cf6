#pragma once

#include "gpu/culling/list_layout.hpp"
#include "gpu/culling/scratch_layout.hpp"
#include "gpu/culling/work_shapes.hpp"

namespace sightline::gpu {

/// A frame, once all has been decided about its views.
struct Frame {
    const SceneTables& tables;
    const ScratchLayout& scratch;
    ListLayout& lists;
    std::span<const ViewState> views;
    BufferRange pyramid;
};

/// Turns one phase of a frame into dispatches.
class PhasePlanner {
public:
    PhasePlanner(const Settings& settings, const WorkShapes& shapes, PlanBuilder& builder);

    /// Those that a frame with one view and single-sampled depth runs.
    [[nodiscard]] std::vector<Program> usual_programs(const SceneData& scene) const;

    /// Every one that any frame can run, since hosts are told before the first.
    [[nodiscard]] std::vector<Program> all_programs() const;

    /// Uploads what the phase's passes read. `depths` has one for each view in a late phase.
    void begin(const Frame& frame, Phase phase, std::span<const DepthSource> depths);

    /// Then come these, in this order. Each does nothing where no view needs it.
    void plan_pyramids();
    void plan_marks();
    /// With a `report`, it also ends the frame.
    void plan_lists(const Buffer* report);

    /// Whether the view's groups are tested before their members.
    [[nodiscard]] bool tests_groups(std::size_t view) const { return tests_groups_[view]; }

private:
    /// The views that test faces need their depth image, so each image has a dispatch.
    struct CullDispatch {
        CullLoad load;
        std::uint32_t depth_view = no_depth;
        Task task{};
        std::uint32_t first_task = no_place;
    };

    [[nodiscard]] DepthConstants depth_of(std::uint32_t view) const;
    [[nodiscard]] bool share_depth(std::uint32_t view, std::uint32_t other) const;
    [[nodiscard]] Program cull_program(Phase phase, const CullLoad& load, std::uint32_t samples,
                                       std::uint32_t scene_bits) const;
    [[nodiscard]] Program list_program() const;
    [[nodiscard]] Program sort_program() const;
    void group_views();
    void deal_tasks(std::uint32_t index);
    void plan_sorts();

    /// Dispatches over the views from the first that `has` something to the last, along z.
    template <typename Has>
    void dispatch_views(Has has, Program program, std::uint32_t workgroups,
                        CullConstants constants);

    const Settings& settings_;
    const WorkShapes& shapes_;
    PlanBuilder& builder_;
    Buffer& view_tables_;

    Phase phase_ = Phase::early;
    std::span<const ViewState> views_;
    std::span<const DepthSource> depths_;
    std::uint32_t scene_bits_ = 0;
    CullConstants constants_{};
    Bindings bindings_{};
    ViewTables tables_;
    std::vector<CullDispatch> culls_;
    std::vector<std::uint32_t> cull_of_view_;
    std::vector<bool> tests_groups_;
    std::vector<std::uint32_t> lists_;  // To write: the view times 4, plus the list.
    std::uint32_t first_list_ = 0;
    std::vector<SortJob> sorts_;
    std::uint32_t first_sort_ = 0;
};

}  // namespace sightline::gpu
