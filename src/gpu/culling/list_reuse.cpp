#include "gpu/culling/list_reuse.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "geometry/planes.hpp"

namespace sightline::gpu {
namespace {

// The shaders allow for four times this, which covers the rounding of a turned matrix.
constexpr double scale_tolerance = 0x1p-18;

RuleChange change_between(const LevelRule& before, const LevelRule& now) {
    const glm::dvec3 old_eye = before.eye + (before.origin - now.origin);
    return {.turn = glm::distance(glm::dvec3(before.w_row), glm::dvec3(now.w_row)),
            .shift = std::abs(signed_distance(now.w_row, old_eye) -
                              signed_distance(before.w_row, before.eye)),
            .travel = glm::distance(old_eye, now.eye)};
}

// Twice the pace, so that uneven frames stay within it. It narrows slowly once the eye slows.
double next_margin(double margin, double step) {
    return std::max(2 * step, 0.9 * margin);
}

}  // namespace

bool ListReuse::follow(const View& view, const ViewSetup& setup, SceneHas scene, bool jumped) {
    const Terms terms{setup.layers, view.shadow.has_value(), view.min_pixels, view.viewport.width,
                      view.viewport.height};
    const LevelRule& rule = setup.levels;
    const RuleChange change = change_between(rule_, rule);
    const auto same_plane = [](const Plane& a, const Plane& b) {
        return a.normal == b.normal && a.offset == b.offset;
    };
    const bool same_terms = terms == terms_ &&
                            std::ranges::equal(view.bucket_groups, bucket_groups_) &&
                            std::ranges::equal(view.clip_planes, clip_planes_, same_plane);
    const bool same_levels =
        change.turn <= margin_.turn && change.shift <= margin_.shift &&
        std::abs(rule.error_per_w - rule_.error_per_w) <= scale_tolerance * rule.error_per_w;
    const bool same_distances = change.travel <= margin_.travel;

    bucket_groups_.assign(view.bucket_groups.begin(), view.bucket_groups.end());
    clip_planes_.assign(view.clip_planes.begin(), view.clip_planes.end());
    const glm::dvec3 w_row(setup.to_screen[0].w, setup.to_screen[1].w, setup.to_screen[2].w);
    const double pixels_turned =
        glm::length(w_row - std::exchange(forward_, w_row)) * setup.pixels_per_unit;
    share_turned_away_ = pixels_turned / std::max({view.viewport.width, view.viewport.height, 1U});
    terms_ = terms;
    rule_ = rule;
    if (!jumped) {
        // An eye that moves across its line of sight may soon move along it.
        const double shift =
            std::max(change.shift, change.travel * glm::length(glm::dvec3(rule.w_row)) / 2);
        margin_ = {next_margin(margin_.turn, change.turn), next_margin(margin_.shift, shift),
                   next_margin(margin_.travel, change.travel)};
    }
    return !jumped && same_terms && (same_levels || !scene.levels) &&
           (same_distances || !scene.distance_ranges);
}

}  // namespace sightline::gpu
