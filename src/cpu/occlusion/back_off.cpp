#include "cpu/occlusion/back_off.hpp"

#include <algorithm>

namespace sightline {
namespace {

// Rough costs in nanoseconds. Of drawing, and then of culling.
constexpr std::uint64_t draw_cost = 300;
constexpr std::uint64_t triangle_cost = 1;
constexpr std::uint64_t polygon_cost = 600;
constexpr std::uint64_t box_cost = 40;

constexpr std::uint32_t review_period = 8;
constexpr std::uint32_t probe_frames = 2;

std::uint64_t drawing_cost(const FrameView& frame, std::uint32_t leaf, LaneMask lanes) {
    std::uint64_t cost = 0;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        cost += draw_cost +
                triangle_cost *
                    frame.library.size(frame.scene.hierarchy.lanes[leaf].slots[lane]).triangles;
    });
    return cost;
}

/// Whether what was hidden would cost more to draw than it took to find. It stops adding up as
/// soon as it does.
bool paid_off(const FrameView& frame, std::span<const LeafVisit> visits, std::uint64_t spent) {
    std::uint64_t saved = 0;
    auto visit = visits.begin();
    walk_leaves(frame.scene, frame.frustum, every_child,
                [&](std::uint32_t leaf, PlaneMask crossed) {
                    LaneMask hidden = test_leaf(frame.scene, frame.frustum, leaf, crossed);
                    if (visit != visits.end() && visit->leaf == leaf) hidden &= ~(visit++)->lanes;
                    saved += drawing_cost(frame, leaf, hidden);
                    return saved <= spent;
                });
    // A frame that took next to no work need only hide something.
    constexpr std::uint64_t negligible = 50'000;
    return saved > spent || (saved != 0 && spent < negligible);
}

}  // namespace

void BackOff::review(const FrameView& frame, std::span<const LeafVisit> visits,
                     const CpuCounters& work) noexcept {
    if (--frames_to_review_ != 0) return;
    const std::uint64_t spent = work.polygons * polygon_cost + work.boxes_tested * box_cost;
    if (paid_off(frame, visits, spent)) {
        frames_to_review_ = review_period;
        next_rest_ = shortest_rest;
        return;
    }
    frames_to_review_ = probe_frames;
    frames_left_ = next_rest_;
    // The dearer a probe, the longer the rests may grow, so that probes add little to a frame.
    constexpr std::uint64_t spent_for_each_frame = 8'000;
    const auto longest_rest = std::clamp<std::uint64_t>(spent / spent_for_each_frame,
                                                        2 * std::uint64_t{shortest_rest}, 512);
    next_rest_ = std::min(4 * next_rest_, static_cast<std::uint32_t>(longest_rest));
    first_in_frustum_ = 0;
}

void BackOff::rest(std::size_t in_frustum) noexcept {
    const std::size_t count = in_frustum + 1;
    if (first_in_frustum_ == 0) first_in_frustum_ = count;
    // With much more or much less in view, the old verdict says little.
    const auto [fewer, more] = std::minmax(count, first_in_frustum_);
    frames_left_ = more > 3 * fewer ? 0 : frames_left_ - 1;
}

}  // namespace sightline
