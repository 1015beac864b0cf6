#pragma once

#include "gpu/culling/view_state.hpp"
#include "gpu/culling/view_tables.hpp"
#include "gpu/culling/work_shapes.hpp"

namespace sightline::gpu {

/// One dispatch of `cull`. The views that test faces need their depth image, so each image has one.
struct CullDispatch {
    CullLoad load;
    std::uint32_t views = 0;
    std::uint32_t depth_view = no_depth;
    Task task{};
    std::uint32_t first_task = no_place;
    std::uint32_t spare = 0;  ///< Workgroups after the tasks'.
};

/// Puts the views of one phase into dispatches, and shares each among its views.
class CullTasks {
public:
    explicit CullTasks(const WorkShapes& shapes) : shapes_(shapes) {}

    struct Work {
        Phase phase;
        std::span<const ViewState> views;
        std::span<const ViewWork> works;
        /// For each view, the first that reads the same depth image in the same way.
        std::span<const std::uint32_t> depth_views;
        bool has_patches = false;
        bool opens_early = false;  ///< See `CullLoad`.
    };
    void deal(const Work& work, ViewTables& tables);

    [[nodiscard]] std::span<const CullDispatch> dispatches() const { return dispatches_; }

    /// Whether the view's groups are tested before their members.
    [[nodiscard]] bool tests_groups(std::size_t view) const { return tests_groups_[view]; }

private:
    void group_views(const Work& work);
    void share(std::uint32_t index, const Work& work, ViewTables& tables);

    const WorkShapes& shapes_;
    std::vector<CullDispatch> dispatches_;
    std::vector<std::uint32_t> dispatch_of_view_;
    std::vector<bool> tests_groups_;
};

}  // namespace sightline::gpu
