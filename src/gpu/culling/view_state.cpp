#include "gpu/culling/view_state.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/conversions.hpp"
#include "policy/costs.hpp"

namespace sightline::gpu {
namespace {

// What the tests cost a large GPU, in nanoseconds.
constexpr double early_phase_ns = 20000;
constexpr double early_group_ns = 0.3;
constexpr double phase_ns = 20000;  // With the host's second render pass.
constexpr double pixel_ns = 0.01;
constexpr double face_tests_ns = 8000;
constexpr double face_test_ns = 4;

// Drawing depth alone, as a share of drawing colour too.
constexpr double depth_pass_share = 0.25;

// After a cut, one frame hides nothing, and it can take the next to find the occluders.
constexpr BackOff::Pace pace{.patience = 4, .probe = 1, .first_rest = 4, .longest_rest = 24};

// A reused list that lacks more of the occluders than this would hide too little.
constexpr double most_unsteady_share = 0.25;

constexpr std::uint32_t frames_to_settle = 8;

// A cell of the map of receivers for each 16x16 texels, and at most 128x128 of them.
uvec2 receiver_size_of(const View& view) {
    const auto side = [](std::uint32_t texels) {
        return std::clamp(divide_up(texels, 4 * tile_pixels), 1U, 8U) * tile_pixels;
    };
    return {side(view.viewport.width), side(view.viewport.height)};
}

float rounded_up(double margin) {
    return static_cast<float>(std::min(margin * 1.001, 1e18));
}

}  // namespace

bool asks_for_occlusion(const View& view) {
    return view.occlusion && view.viewport.width != 0 && view.viewport.height != 0;
}

std::uint32_t tile_count(const View& view) {
    if (!view.occlusion) return 0;
    return divide_up(view.viewport.width, tile_pixels) *
           divide_up(view.viewport.height, tile_pixels);
}

std::uint32_t receiver_tile_count(const View& view) {
    if (!view.shadow || !view.shadow->by_readers_depth) return 0;
    const uvec2 tiles = receiver_size_of(view) / tile_pixels;
    return tiles.x * tiles.y;
}

ViewState::ViewState(const Settings& settings)
    : settings_(&settings), occlusion_back_off_(pace), faces_back_off_(pace) {}

ViewTests ViewState::choose_tests() {
    if (!view_.occlusion || setup_.layers == 0) return ViewTests::frustum;
    if (occlusion_back_off_.resting()) return ViewTests::backed_off;
    return settings_->tight_tests && !faces_back_off_.resting() ? ViewTests::faces
                                                                : ViewTests::rectangles;
}

void ViewState::begin_frame(const View& view, const ViewSetup& setup, const Start& start) {
    const bool has_last_depth = start.continues && builds_pyramid() &&
                                packed_.constants.first_cell == start.first_cell &&
                                view_.viewport.width == view.viewport.width &&
                                view_.viewport.height == view.viewport.height;
    packed_ = pack_view(view, setup);
    ViewConstants& constants = packed_.constants;
    constants.first_cell = start.first_cell;
    constants.frame = static_cast<uint>(start.frame);
    if (settings_->reprojection && asks_for_occlusion(view) && has_last_depth) {
        constants.flags |= view_reprojects;
        constants.last_lens =
            lens_of(setup_.to_screen, to_dvec3(view.origin) - to_dvec3(view_.origin));
    }
    view_ = view;
    setup_ = setup;
    tests_ = choose_tests();
    if (builds_pyramid()) constants.flags |= view_has_pyramid;
    if (!may_have_two_phases()) return;

    const bool jumped = jump_detector_.has_jumped(view, setup) || !start.continues;
    suits_last_list_ = reuse_.follow(view, setup, start.scene, jumped) &&
                       reuse_.share_turned_away() * kept_ns_ <=
                           early_phase_ns + early_group_ns * reach.group_count();
    if (jumped) constants.flags |= view_has_jumped;
    if (has_two_phases()) constants.flags |= view_two_phases;
    constants.early_min_pixels = settings_->early_min_pixels;
    constants.turn = rounded_up(reuse_.margin().turn);
    constants.shift = rounded_up(reuse_.margin().shift);
    constants.travel = rounded_up(reuse_.margin().travel);
}

void ViewState::find_readers(std::span<const ViewState> views) {
    if (!view_.shadow || !setup_.casters.tests_readers || reach.is_empty()) return;
    const std::span<const std::uint32_t> readers = view_.shadow->readers;
    const auto has_depth = [&](std::uint32_t reader) { return views[reader].has_two_phases(); };
    if (readers.size() > most_tested_readers || !std::ranges::all_of(readers, has_depth)) return;
    for (const std::uint32_t reader : readers) {
        packed_.casters.readers |= reader << (8 * packed_.casters.reader_count++);
    }
    ViewConstants& constants = packed_.constants;
    constants.flags |= view_has_receivers;
    constants.receiver_size = receiver_size_of(view_);
    constants.first_receiver_cell = constants.first_cell + tile_count(view_) * tile_cells;
}

void ViewState::choose_early_list(const Changes& changes) {
    const bool reuses = wrote_list_ && suits_last_list_ && !occluders_are_unsteady_ &&
                        !changes.scratch_lost && !changes.list_lost &&
                        key_revision_ == changes.key_revision &&
                        (!changes.moves || changes.same_places);
    if (reach.is_empty()) {
        early_ = EarlyList::none;
    } else if (!has_two_phases()) {
        early_ = tests_readers() ? EarlyList::none : EarlyList::only;
    } else {
        early_ = !reuses         ? EarlyList::culled
                 : changes.moves ? EarlyList::rewritten
                                 : EarlyList::reused;
    }
    wrote_list_ = has_two_phases() && !reach.is_empty();
    frames_reused_ =
        early_ >= EarlyList::reused ? std::min(frames_reused_ + 1, frames_to_settle) : 0;
    if (frames_reused_ == frames_to_settle) packed_.constants.flags |= view_is_settled;

    early_set_ = last_set_ ^ (culls_in(Phase::early) ? 1 : 0);
    last_set_ = early_set_ ^ (culls_in(Phase::late) ? 1 : 0);
    if (!reach.is_empty()) key_revision_ = changes.key_revision;
}

bool ViewState::culls_in(Phase phase) const {
    if (phase == Phase::early) return early_ == EarlyList::only || early_ == EarlyList::culled;
    return !reach.is_empty() && (has_two_phases() || tests_readers());
}

void ViewState::observe(ViewTests tests, const ViewOutcome& outcome) {
    in_frustum_ = outcome.in_frustum;
    kept_ = static_cast<std::uint32_t>(outcome.kept.instances);
    if (tests >= ViewTests::rectangles) {
        kept_ns_ = drawing_ns(settings_->costs, outcome.kept.instances, outcome.kept.triangles);
        occluders_are_unsteady_ =
            outcome.unsteady_triangles > most_unsteady_share * outcome.kept.triangles;
    }
    if (!settings_->back_off || tests == ViewTests::frustum) return;
    if (tests == ViewTests::backed_off) return occlusion_back_off_.observe_rest(outcome.in_frustum);

    const auto ns_of = [&](const Drawing& drawing) {
        return drawing_ns(settings_->costs, drawing.instances, drawing.triangles);
    };
    const double pixels = 1.0 * view_.viewport.width * view_.viewport.height;
    const double depth_pass_ns = settings_->early_depth_only ? depth_pass_share * kept_ns_ : 0;
    // A wrong rest costs little here, so a test gets no allowance for what is kept.
    occlusion_back_off_.observe_test({.saved_ns = ns_of(outcome.hidden),
                                      .spent_ns = phase_ns + pixel_ns * pixels + depth_pass_ns,
                                      .in_frustum = outcome.in_frustum});
    if (tests == ViewTests::faces) {
        faces_back_off_.observe_test({.saved_ns = ns_of(outcome.hidden_by_faces),
                                      .spent_ns = face_tests_ns + face_test_ns * outcome.face_tests,
                                      .in_frustum = outcome.in_frustum});
    } else {
        faces_back_off_.observe_rest(outcome.in_frustum);
    }
}

}  // namespace sightline::gpu
