#include "cpu/occlusion/back_off.hpp"

#include <algorithm>

namespace sightline {
namespace {

// Rough costs, in the time that a GPU takes for a triangle: about a nanosecond.
constexpr std::uint64_t draw_cost = 100;
constexpr std::uint64_t polygon_cost = 300;
constexpr std::uint64_t box_cost = 25;

constexpr std::uint32_t review_period = 8;
constexpr std::uint32_t probe_frames = 2;

std::uint64_t drawing_cost(const SceneData& scene, std::uint32_t leaf, LaneMask lanes) {
    std::uint64_t cost = 0;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        const InstanceRecord& instance = scene.instances[scene.hierarchy.lanes[leaf].slots[lane]];
        const LevelRecord& level = scene.meshes[instance.mesh].levels[0];
        cost += draw_cost + std::max<std::uint64_t>(level.range.count, level.indices.size()) / 3;
    });
    return cost;
}

/// Whether what was hidden would cost more to draw than it took to find. It stops adding up as
/// soon as it does.
bool paid_off(const FrameView& frame, std::span<const LeafVisit> visits, const CpuCounters& work) {
    const std::uint64_t spent = work.polygons * polygon_cost + work.boxes_tested * box_cost;
    std::uint64_t saved = 0;
    auto visit = visits.begin();
    walk_leaves(frame.scene, frame.frustum, every_child,
                [&](std::uint32_t leaf, PlaneMask crossed) {
                    LaneMask hidden = test_leaf(frame.scene, frame.frustum, leaf, crossed);
                    if (visit != visits.end() && visit->leaf == leaf) hidden &= ~(visit++)->lanes;
                    saved += drawing_cost(frame.scene, leaf, hidden);
                    return saved <= spent;
                });
    // A frame that took next to no work need only hide something.
    constexpr std::uint64_t negligible = 10'000;
    return saved > spent || (saved != 0 && spent < negligible);
}

}  // namespace

void BackOff::review(const FrameView& frame, std::span<const LeafVisit> visits,
                     const CpuCounters& work) noexcept {
    if (--frames_to_review_ != 0) return;
    if (paid_off(frame, visits, work)) {
        frames_to_review_ = review_period;
        next_rest_ = shortest_rest;
        return;
    }
    frames_to_review_ = probe_frames;
    frames_left_ = next_rest_;
    next_rest_ = std::min(2 * next_rest_, longest_rest);
    first_in_frustum_ = 0;
}

void BackOff::rest(std::size_t in_frustum) noexcept {
    const std::size_t count = in_frustum + 1;
    if (first_in_frustum_ == 0) first_in_frustum_ = count;
    // Much more in view than when it stopped paying: the old verdict says little now.
    frames_left_ = count > 4 * first_in_frustum_ ? 0 : frames_left_ - 1;
}

}  // namespace sightline
