#include "renderer/host_culler.hpp"

#include <glm/matrix.hpp>

#include "renderer/errors.hpp"
#include "renderer/matrices.hpp"
#include "renderer/stopwatch.hpp"

namespace sightline::tools {
namespace {

DVec3 eye_of(const View& view) {
    const glm::dvec4 eye = glm::inverse(to_doubles(view.view))[3];
    return {view.origin[0] + eye.x, view.origin[1] + eye.y, view.origin[2] + eye.z};
}

std::vector<std::uint32_t> drawn_ids(const Stage& stage, const View& view, const DVec3& eye) {
    const std::span<const Placement> placements = stage.placements();
    std::vector<std::uint32_t> ids;
    for (std::uint32_t id = 0; id < placements.size(); ++id) {
        const Placement& placement = placements[id];
        const bool left_out = view.shadow ? placement.never_casts : placement.only_casts;
        if (!placement.hidden && !left_out && (placement.layers & view.layers) != 0 &&
            stage.is_in_range(id, eye)) {
            ids.push_back(id);
        }
    }
    return ids;
}

}  // namespace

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
    stage.pin_levels(levels);
    return list_instances(stage, drawn_ids(stage, view, eye_of(view)), std::move(levels));
}

CasterLists list_all_casters(const Stage& stage, std::span<const View> views) {
    if (views.size() == 1) return {};
    return {list_instances(stage, drawn_ids(stage, views[1], eye_of(views[0]))).early};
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
    return lists;
}

}  // namespace sightline::tools
