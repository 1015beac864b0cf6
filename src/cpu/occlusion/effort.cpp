#include "cpu/occlusion/effort.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "policy/costs.hpp"

namespace sightline {
namespace {

// docs/performance.md has the results of these. Sizes are multiples of `occluder_share`, at the
// default costs and with `usual_kept` instances kept. They fall by these powers as either rises.
constexpr float large_size = 11.0F;
constexpr float large_by_cost = 0.5F;
constexpr float least_size = 0.48F;
constexpr float least_by_cost = 0.55F;
constexpr float least_by_kept = 0.55F;
constexpr float worth_size = 1.6F;
constexpr float worth_by_cost = 0.8F;
constexpr float worth_by_kept = 0.6F;
constexpr float usual_kept = 200.0F;
constexpr float thorough_size = 0.6F;
constexpr float few_kept = 14.0F;
constexpr float least_crowd = 0.5F;
constexpr float greatest_crowd = 16.0F;
constexpr float replayed_share = 0.9F;
constexpr float usual_gain = 0.05F;

/// What an instance is taken to have when the two costs are weighed as one.
constexpr float usual_triangles = 200.0F;
constexpr float greatest_dearness = 8.0F;

/// Even in a slow view, some instances go out of sight.
constexpr float least_turnover = 0.01F;
/// About twice the cost of a test.
constexpr float retest_ns = 350.0F;

std::uint32_t find_trial_period(float urgency) {
    return urgency > 0.3F ? 2 : urgency > 0.15F ? 4 : urgency > 0.01F ? 8 : 16;
}

}  // namespace

Effort::Effort(const FrameView& frame, Search search, const Turnover& turnover) noexcept
    : thorough(search == Search::thorough), detail(thorough ? Detail::fine : Detail::usual) {
    const DrawCosts& costs = frame.options.costs;
    const auto usual_ns = static_cast<float>(drawing_ns(costs, 1, usual_triangles));
    const float dearness =
        std::clamp(usual_ns / static_cast<float>(drawing_ns(DrawCosts{}, 1, usual_triangles)),
                   1 / greatest_dearness, greatest_dearness);
    const auto kept = static_cast<float>(
        turnover.kept != 0 ? turnover.kept : std::clamp(frame.scene.instance_count, 1U, 200U));
    // With few instances in view, a thorough look at each costs next to nothing.
    const float few = std::max(few_kept * few_kept / (kept * kept), 1.0F);
    retries_all = few > 1;
    const float per_ns = few * std::pow(std::max(usual_kept / kept, 1.0F), worth_by_kept) /
                         std::max(usual_ns, 1e-3F);
    draw_worth = costs.draw_ns * per_ns;
    triangle_worth = costs.triangle_ns * per_ns;

    const float pixels = frame.options.occluder_share * static_cast<float>(frame.screen.width) *
                         static_cast<float>(frame.screen.height);
    const auto least_pixels_at = [&](float crowd) {
        return pixels * least_size * std::pow(dearness, -least_by_cost) *
               std::pow(crowd, -least_by_kept) / few;
    };
    least_pixels = least_pixels_at(std::clamp(kept / usual_kept, least_crowd, greatest_crowd));
    // A polygon that has hidden a crowd must stay, though it would not be tried without it.
    replayed_pixels = least_pixels_at(greatest_crowd) * replayed_share;
    least_worth = pixels * worth_size * std::pow(dearness, -worth_by_cost);
    large_pixels = std::max(
        least_pixels,
        pixels * (thorough ? thorough_size : large_size * std::pow(dearness, -large_by_cost)));
    // In a parallel projection, the ratio of two nearnesses means nothing.
    least_gain = frame.screen.eye.w == 0 ? 1 : 1 + usual_gain / std::sqrt(dearness);

    const float changing = turnover.arrivals + least_turnover;
    // With only a handful in view, each gets a trial in every frame.
    trial_period =
        thorough ? 1
                 : std::min(find_trial_period(dearness * changing),
                            std::bit_floor(
                                static_cast<std::uint32_t>(std::min(kept * kept / 32, 16.0F)) + 1));
    most_trials = thorough ? most_polygons : 1024;
    // Halving the period from 2p to p costs a test in 2p frames, and spares p/2 frames of drawing
    // each time that an instance goes out of sight.
    for (std::size_t step = 0; step < test_steps.size(); ++step) {
        const auto period = static_cast<float>(4U >> step);
        const float least_ns = retest_ns / (period * period * changing);
        const float triangles = (least_ns - costs.draw_ns) / std::max(costs.triangle_ns, 1e-6F);
        test_steps[step] =
            thorough ? 0 : static_cast<std::uint32_t>(std::clamp(triangles, 0.0F, 1e6F));
    }
}

}  // namespace sightline
