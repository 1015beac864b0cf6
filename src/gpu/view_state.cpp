#include "gpu/view_state.hpp"

#include <algorithm>

#include "geometry/conversions.hpp"

namespace sightline::gpu {
namespace {

// What culling costs, in triangles that could be drawn in the same time.
constexpr double pass_cost = 10000;
constexpr double pixel_cost = 0.01;
constexpr double face_test_cost = 6;

}  // namespace

bool asks_for_occlusion(const View& view) {
    return view.occlusion && view.viewport.width != 0 && view.viewport.height != 0;
}

std::uint32_t tile_count(const View& view) {
    if (!view.occlusion) return 0;
    return divide_up(view.viewport.width, tile_pixels) *
           divide_up(view.viewport.height, tile_pixels);
}

ViewWork ViewState::choose_work() {
    if (!view_.occlusion || setup_.layers == 0) return ViewWork::frustum;
    if (backs_off_ && !occlusion_back_off_.should_test()) return ViewWork::backed_off;
    const bool tight =
        (variant_ & with_tight_tests) != 0 && (!backs_off_ || faces_back_off_.should_test());
    return tight ? ViewWork::faces : ViewWork::rectangles;
}

void ViewState::begin_frame(const View& view, const ViewSetup& setup, std::uint32_t first_cell,
                            bool continues) {
    row_ = view_row(view, setup);
    ViewConstants& constants = row_.constants;
    constants.first_cell = first_cell;
    const bool has_last_depth = continues && builds_pyramid() && first_cell_ == first_cell &&
                                view_.viewport.width == view.viewport.width &&
                                view_.viewport.height == view.viewport.height;
    if ((variant_ & with_reprojection) != 0 && asks_for_occlusion(view) && has_last_depth) {
        constants.flags |= view_reprojects;
        constants.last_lens =
            lens_of(setup_.to_screen, to_dvec3(view.origin) - to_dvec3(view_.origin));
    }
    if (jump_detector_.has_jumped(view, setup) || !continues) constants.flags |= view_has_jumped;

    view_ = view;
    setup_ = setup;
    first_cell_ = first_cell;
    work_ = choose_work();
    if (has_two_phases()) constants.flags |= view_two_phases;
    if (work_ == ViewWork::faces) constants.flags |= view_tests_faces;
    if (builds_pyramid()) constants.flags |= view_has_pyramid;
}

void ViewState::find_readers(std::span<const ViewState> views) {
    if (!view_.shadow || !setup_.casters.tests_readers || setup_.layers == 0) return;
    const std::span<const std::uint32_t> readers = view_.shadow->readers;
    const auto has_depth = [&](std::uint32_t reader) { return views[reader].has_two_phases(); };
    if (readers.size() > most_tested_readers || !std::ranges::all_of(readers, has_depth)) return;
    for (const std::uint32_t reader : readers) {
        row_.casters.readers |= reader << (8 * row_.casters.reader_count++);
    }
    row_.constants.flags |= view_two_phases;
}

void ViewState::observe(ViewWork work, const FrameReport::Saving& saving) {
    if (work == ViewWork::frustum) return;
    if (work == ViewWork::backed_off) {
        occlusion_back_off_.observe_rest(saving.in_frustum);
        return;
    }
    const double pixels = 1.0 * view_.viewport.width * view_.viewport.height;
    occlusion_back_off_.observe_test(saving.triangles >= pass_cost + pixel_cost * pixels,
                                     saving.in_frustum);
    if (work == ViewWork::faces) {
        faces_back_off_.observe_test(
            saving.by_faces >= pass_cost + face_test_cost * saving.face_tests, saving.in_frustum);
    } else {
        faces_back_off_.observe_rest(saving.in_frustum);
    }
}

}  // namespace sightline::gpu
