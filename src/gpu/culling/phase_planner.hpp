#pragma once

#include "gpu/culling/cull_programs.hpp"
#include "gpu/culling/cull_tasks.hpp"
#include "gpu/culling/list_layout.hpp"
#include "gpu/culling/scratch_layout.hpp"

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

    [[nodiscard]] const CullPrograms& programs() const { return programs_; }

    /// Uploads what the phase's passes read. `depths` has one for each view in a late phase.
    void begin(const Frame& frame, Phase phase, std::span<const DepthSource> depths);

    /// Then come these, in this order. Each does nothing where no view needs it.
    void plan_pyramids();
    void plan_marks();
    /// With a `report`, it also ends the frame.
    void plan_lists(const Buffer* report);

    /// Whether the view's groups are tested before their members.
    [[nodiscard]] bool tests_groups(std::size_t view) const { return tasks_.tests_groups(view); }

private:
    struct CountedLayers : Layers {
        std::uint32_t count = 0;
    };

    struct LayerShape {
        std::uint32_t lists = 0;
        std::uint32_t parts = 1;
    };

    void describe_views(const Frame& frame);
    void find_depth_views();
    [[nodiscard]] std::uint64_t members_in_frustum() const;  ///< In a recent frame.
    [[nodiscard]] bool can_open_groups_early(const SceneTables& scene) const;
    [[nodiscard]] std::uint32_t lists_of(std::uint32_t view) const;  ///< That the phase writes.
    [[nodiscard]] std::uint32_t parts_of(const ViewState& view) const;
    [[nodiscard]] DepthConstants depth_of(std::uint32_t view) const;

    /// `shape_of(view)` gives a `LayerShape`, or whether the view has one layer.
    template <typename ShapeOf>
    CountedLayers add_layers(ShapeOf shape_of);
    void dispatch(Program program, std::uint32_t workgroups, const CountedLayers& layers,
                  CullConstants constants);
    void plan_groups();
    void plan_sorts();

    const Settings& settings_;
    const WorkShapes& shapes_;
    PlanBuilder& builder_;
    Buffer& view_tables_;
    CullPrograms programs_;
    CullTasks tasks_;

    Phase phase_ = Phase::early;
    std::span<const ViewState> views_;
    std::span<const DepthSource> depths_;
    std::uint32_t frame_bits_ = 0;
    std::uint32_t block_count_ = 0;
    bool opens_early_ = false;
    CullConstants constants_{};
    Bindings bindings_{};
    ViewTables tables_;
    std::vector<ViewWork> works_;
    std::vector<std::uint32_t> depth_views_;
    std::vector<std::uint32_t> layer_words_;
    CountedLayers opening_;
    CountedLayers receiving_;
    CountedLayers retracting_;
    CountedLayers wording_;
    CountedLayers listing_;
    Program list_program_{};
    std::vector<SortJob> sorts_;
    std::uint32_t first_sort_ = 0;
};

}  // namespace sightline::gpu
