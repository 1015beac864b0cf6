#include "gpu/culling/cull_tasks.hpp"

#include <algorithm>

namespace sightline::gpu {

static_assert(limits::views <= 1U << task_view_bits);

void CullTasks::deal(const Work& work, ViewTables& tables) {
    group_views(work);
    tests_groups_.assign(work.views.size(), false);
    for (std::uint32_t i = 0; i < dispatches_.size(); ++i) share(i, work, tables);
}

void CullTasks::group_views(const Work& work) {
    dispatches_.clear();
    dispatch_of_view_.assign(work.views.size(), no_place);
    for (std::uint32_t view = 0; view < work.views.size(); ++view) {
        const ViewState& state = work.views[view];
        if (!state.culls_in(work.phase)) continue;
        const bool faces = work.phase == Phase::late && state.tests() == ViewTests::faces;
        const std::uint32_t depth_view = faces ? work.depth_views[view] : no_depth;
        auto own = std::ranges::find(dispatches_, depth_view, &CullDispatch::depth_view);
        if (own == dispatches_.end()) {
            own =
                dispatches_.insert(own, {.load = {.faces = faces, .opens_early = work.opens_early},
                                         .depth_view = depth_view});
        }
        own->load.groups += state.reach.group_count();
        ++own->views;
        dispatch_of_view_[view] = static_cast<std::uint32_t>(own - dispatches_.begin());
    }
}

void CullTasks::share(std::uint32_t index, const Work& work, ViewTables& tables) {
    CullDispatch& own = dispatches_[index];
    if (own.views > 1) own.first_task = tables.size();

    // A view that lists from all of the scene has the slowest workgroups, so it starts first, and
    // the others fill in behind it.
    std::uint32_t workgroups = 0;
    for (const bool slow : {true, false}) {
        for (std::uint32_t view = 0; view < work.views.size(); ++view) {
            const ViewState& state = work.views[view];
            if (dispatch_of_view_[view] != index || slow == state.reach.lists_leaves()) continue;
            const bool in_view = !slow && !state.builds_pyramid() && !work.has_patches;
            const CullShare share = shapes_.cull_share(
                own.load, {state.reach.group_count(), state.recently_in_frustum(), in_view});
            const ViewWork& places = work.works[view];
            tests_groups_[view] = share.tests_groups;
            own.task = {view | workgroups << task_view_bits,
                        share.workgroups | share.split << task_split_shift |
                            (share.tests_groups ? task_has_open_groups : 0),
                        places.group_count,
                        share.tests_groups ? places.open_groups : places.first_listed};
            own.spare = shapes_.spare_workgroups(own.load, workgroups + share.workgroups);
            if (own.views == 1) return;
            for (std::uint32_t i = 0; i < share.workgroups; ++i) tables.append_one(own.task);
            workgroups += share.workgroups;
        }
    }
    own.task = {.workgroups_split = workgroups};
}

}  // namespace sightline::gpu
