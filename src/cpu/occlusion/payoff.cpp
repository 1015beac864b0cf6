#include "cpu/occlusion/payoff.hpp"

#include "policy/costs.hpp"

namespace sightline {
namespace {

/// A frame that took less work than this need only hide something.
constexpr double negligible_ns = 10'000;

/// While occlusion plainly pays, it is weighed once in so many frames.
constexpr std::uint32_t review_period = 8;
constexpr double plain_gain = 1.5;

double drawing_ns(const FrameView& frame, std::uint32_t leaf, LaneMask lanes) {
    std::uint32_t triangles = 0;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        triangles += frame.library.size(frame.scene.hierarchy.lanes[leaf].slots[lane]).triangles;
    });
    return drawing_ns(frame.options.costs, std::popcount(lanes), triangles);
}

/// It stops adding up once the gain is plain.
BackOff::Outcome weigh(const FrameView& frame, std::span<const LeafVisit> visits, double spent_ns) {
    BackOff::Outcome outcome{.spent_ns = spent_ns};
    auto visit = visits.begin();
    walk_leaves(frame.scene, frame.frustum, every_child,
                [&](std::uint32_t leaf, PlaneMask crossed) {
                    const LaneMask in_view = test_leaf(frame.scene, frame.frustum, leaf, crossed);
                    const bool visited = visit != visits.end() && visit->leaf == leaf;
                    const LaneMask kept = visited ? (visit++)->lanes : 0;
                    outcome.in_frustum += std::popcount(in_view);
                    outcome.saved_ns += drawing_ns(frame, leaf, in_view & ~kept);
                    outcome.kept_ns += drawing_ns(frame, leaf, kept);
                    return outcome.saved_ns <= plain_gain * spent_ns;
                });
    if (outcome.saved_ns > 0 && spent_ns < negligible_ns) outcome.spent_ns = 0;
    return outcome;
}

}  // namespace

void Payoff::review(const FrameView& frame, std::span<const LeafVisit> visits,
                    const Work& work) noexcept {
    if (frames_to_review_ != 0 && --frames_to_review_ != 0) return;
    const BackOff::Outcome outcome = weigh(frame, visits, work.nanoseconds());
    back_off_.observe_test(outcome);
    if (outcome.saved_ns > plain_gain * outcome.spent_ns) frames_to_review_ = review_period;
}

}  // namespace sightline
