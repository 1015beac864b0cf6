#include "renderer/host_culler.hpp"

#include <algorithm>

#include "renderer/errors.hpp"
#include "renderer/stopwatch.hpp"

namespace sightline::tools {

DrawnLists list_instances(const Stage& stage, std::span<const std::uint32_t> ids,
                          LevelChoices levels) {
    DrawnLists lists{.levels = std::move(levels)};
    for (const std::uint32_t id : ids) {
        const Placement& placement = stage.placements()[id];
        (placement.see_through ? lists.see_through : lists.early).push_back(id);
        if (has_triangles(kind_of(placement.bucket))) {
            lists.triangles += stage.range(id, level_of(lists.levels, id)).count / 3;
        }
    }
    return lists;
}

DrawnLists list_unculled(const Stage& stage, const View& view, LevelChoices levels) {
    const std::span<const Placement> placements = stage.placements();
    std::vector<std::uint32_t> ids;
    for (std::uint32_t id = 0; id < placements.size(); ++id) {
        const Placement& placement = placements[id];
        const bool left_out = view.shadow ? placement.never_casts : placement.only_casts;
        if (!placement.hidden && !left_out && (placement.layers & view.layers) != 0)
            ids.push_back(id);
    }
    return list_instances(stage, ids, std::move(levels));
}

CasterLists list_all_casters(const Stage& stage, std::span<const View> views) {
    if (views.size() == 1) return {};
    return {list_unculled(stage, views[1]).early};
}

HostCuller::HostCuller(const Stage& stage, Method method, CpuOptions options)
    : stage_(&stage), method_(method) {
    if (method == Method::frustum) options.automatic_occluders = false;
    if (method != Method::none) culler_ = or_throw(CpuCuller::create(stage.scene(), options));
}

HostLists HostCuller::cull(std::span<const View> views) {
    if (!culler_)
        return {{list_unculled(*stage_, views.front())}, list_all_casters(*stage_, views)};

    std::vector<View> own(views.begin(), views.end());
    if (method_ == Method::frustum) own.front().occlusion = false;
    const Stopwatch stopwatch;
    or_throw(culler_->cull(own));
    HostLists lists{.frame = {.times = {.cull_host_ms = stopwatch.milliseconds()},
                              .counters = {.cpu = culler_->counters()}}};

    LevelChoices levels;
    for (std::uint32_t view = 0; view < views.size(); ++view) {
        note_levels(culler_->visible(view), culler_->levels(view), levels);
        if (view > 0)
            lists.casters.push_back(list_instances(*stage_, culler_->visible(view)).early);
    }
    lists.frame.lists = list_instances(*stage_, culler_->visible(), std::move(levels));
    std::ranges::sort(lists.frame.lists.early);
    std::ranges::sort(lists.frame.lists.see_through);
    return lists;
}

}  // namespace sightline::tools
