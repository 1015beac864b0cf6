#include "renderer/host_culler.hpp"

#include "renderer/errors.hpp"
#include "renderer/stopwatch.hpp"

namespace sightline::tools {

DrawnLists list_instances(const Stage& stage, std::span<const std::uint32_t> ids,
                          LevelChoices levels) {
    DrawnLists lists{.levels = std::move(levels)};
    for (const std::uint32_t id : ids) {
        const Placement& placement = stage.placements()[id];
        (placement.see_through ? lists.see_through : lists.early).push_back(id);
        if (has_triangles(placement.bucket)) {
            lists.triangles += stage.range(id, level_of(lists.levels, id)).count / 3;
        }
    }
    return lists;
}

DrawnLists list_unculled(const Stage& stage, const View& view, LevelChoices levels) {
    const std::span<const Placement> placements = stage.placements();
    std::vector<std::uint32_t> ids;
    for (std::uint32_t id = 0; id < placements.size(); ++id) {
        if (!placements[id].hidden && (placements[id].layers & view.layers) != 0) ids.push_back(id);
    }
    return list_instances(stage, ids, std::move(levels));
}

HostCuller::HostCuller(const Stage& stage, Method method, const CpuOptions& options)
    : stage_(&stage), method_(method) {
    if (method != Method::none) culler_ = or_throw(CpuCuller::create(stage.scene(), options));
}

Frame HostCuller::cull(View view) {
    if (!culler_) return {.lists = list_unculled(*stage_, view)};

    if (method_ == Method::frustum) view.occlusion = false;
    const Stopwatch stopwatch;
    const std::span<const std::uint32_t> ids = or_throw(culler_->cull(view));
    const double elapsed = stopwatch.milliseconds();

    LevelChoices levels;
    const std::span<const std::uint8_t> chosen = culler_->levels();
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        if (chosen[index] != 0) levels[ids[index]] = chosen[index];
    }
    return {.lists = list_instances(*stage_, ids, std::move(levels)),
            .times = {.cull_host_ms = elapsed},
            .counters = {.cpu = culler_->counters()}};
}

}  // namespace sightline::tools
