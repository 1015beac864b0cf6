#include "cli/bench_result.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/options.hpp"

namespace sightline::cli {
namespace {

/// A smaller gain is within the noise of a run.
constexpr double least_speed_up = 1.1;
/// Where times say little, occlusion must save this share of the instances or of the triangles.
constexpr double least_saving = 0.2;

double saving(const BenchResult& result, const Contest& contest, Figure figure) {
    const double before = result.rows[contest.baseline].mean(figure);
    return before > 0 ? std::max(1 - result.rows[contest.row].mean(figure) / before, 0.0) : 0;
}

bool loses_pixels(const Contest& contest) {
    return contest.verification && contest.verification->differing_pixels > 0;
}

}  // namespace

double Row::mean(Figure figure) const {
    double sum = 0;
    for (const Sample& sample : samples) sum += sample.*figure;
    return sum / static_cast<double>(samples.size());
}

double BenchResult::speed_up(const Contest& contest, std::size_t row) const {
    return rows[contest.baseline].mean(&Sample::frame_ms) / rows[row].mean(&Sample::frame_ms);
}

std::optional<Advice> advise(const BenchResult& result) {
    if (result.contests.empty()) return std::nullopt;
    const Contest& best = *std::ranges::min_element(result.contests, {}, [&](const Contest& each) {
        return std::pair(loses_pixels(each), result.rows[each.row].mean(&Sample::frame_ms));
    });
    const Row& row = result.rows[best.row];
    const double instances = saving(result, best, &Sample::instances);
    const double triangles = saving(result, best, &Sample::triangles);
    const bool in_software =
        std::ranges::find(result.devices, row.api, &BenchDevice::api)->is_software;
    const bool pays = in_software ? std::max(instances, triangles) >= least_saving
                                  : result.speed_up(best, best.row) >= least_speed_up;

    Advice advice{.method = pays && !loses_pixels(best) ? best.method : tools::Method::frustum};
    advice.reasons.push_back(fmt::format(
        "{}{} takes {:.3g} ms a frame, which is {:.2f} times as fast as with the frustum alone.",
        result.contests.size() > 1 ? "The best of the methods, " : "",
        row.name + (result.contests.size() > 1 ? "," : ""), row.mean(&Sample::frame_ms),
        result.speed_up(best, best.row)));
    if (best.exact) {
        const double speed_up = result.speed_up(best, *best.exact);
        advice.reasons.push_back(fmt::format(
            "That draws colour in both phases, which can flip a tie in depth. The exact frame "
            "takes "
            "{:.3g} ms, which is {:.2f} times as fast as with the frustum alone{}.",
            result.rows[*best.exact].mean(&Sample::frame_ms), speed_up,
            pays && !in_software && speed_up < least_speed_up ? ", and so does not pay here" : ""));
    }
    advice.reasons.push_back(fmt::format(
        "It drops {:.0f}% of the instances in the frustum, and {:.0f}% of their triangles.",
        100 * instances, 100 * triangles));
    if (loses_pixels(best)) {
        advice.reasons.emplace_back("But with these options it changes the picture.");
    } else if (!pays) {
        advice.reasons.emplace_back(
            "That is too little for occlusion culling to pay on this path.");
    }
    if (in_software) {
        advice.reasons.emplace_back(
            "The device is a software one: the counts hold on a GPU, but the times and the order "
            "of the methods may not.");
    }
    return advice;
}

const char* name_of(tools::Api api) {
    return api == tools::Api::vulkan ? "vulkan" : "opengl";
}

}  // namespace sightline::cli
