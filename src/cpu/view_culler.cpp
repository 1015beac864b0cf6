#include "cpu/view_culler.hpp"

#include "cpu/hidden_shadows.hpp"

namespace sightline {
namespace {

/// After this many frames in which nothing changed, the result is final and is used again.
constexpr std::uint32_t frames_to_settle = 4;
/// One repeated frame is no rest: a camera may well be updated at half the frame rate.
constexpr std::uint32_t first_settling_frame = 2;

}  // namespace

void SharedCullState::prepare_occlusion() {
    library.update(*scene);
    if (!occlusion) occlusion.emplace(workers.threads());
}

void ViewCuller::aim(const View& view, const ViewSetup& setup, const CpuOptions& options) noexcept {
    const ScreenSpace screen(view, setup, options);
    if (screen != screen_ || setup.layers != setup_.layers || setup.levels != setup_.levels ||
        setup.casters != setup_.casters || setup.target != setup_.target ||
        view.near_plane != view_.near_plane) {
        frames_at_rest_ = frames_unchanged_ = 0;
    }
    // The readers' depth may change while all else stays.
    if (setup.casters.tests_readers || tests_readers()) frames_unchanged_ = 0;
    setup_ = setup;
    frustum_ = ViewFrustum(view, setup);
    screen_ = screen;
    view_ = view;
}

bool ViewCuller::wants_occlusion() const noexcept {
    return view_.occlusion && setup_.layers != 0 && !payoff_.suspended();
}

bool ViewCuller::is_plain(const SharedCullState& shared) const noexcept {
    return !wants_occlusion() && !tests_readers() &&
           ViewResults::needs_only_ids(*shared.scene, shared.options);
}

IdList ViewCuller::start_plain(const SceneData& scene) {
    frames_at_rest_ = frames_unchanged_ = 0;
    return results_.start(scene);
}

void ViewCuller::finish_plain(const SharedCullState& shared, const IdList& list) noexcept {
    results_.finish(*shared.scene, list, shared.options.order);
    end_frame_without_occlusion();
}

void ViewCuller::end_frame_without_occlusion() noexcept {
    has_depth_ = false;
    counters_ = {.backed_off = view_.occlusion && payoff_.suspended()};
    if (counters_.backed_off) payoff_.rest(results_.ids().size());
}

void ViewCuller::cull(SharedCullState& shared, std::span<const ViewCuller> views) {
    const FrameView frame{*shared.scene, shared.library, shared.options, shared.workers,
                          view_,         setup_,         frustum_,       screen_};
    shared.visits.clear();
    // Room to spare, since moving instances split a leaf now and then.
    const std::size_t leaves = frame.scene.hierarchy.leaf_count;
    if (shared.visits.capacity() < leaves) shared.visits.reserve(2 * leaves);

    if (wants_occlusion()) {
        cull_by_occlusion(frame, shared, views);
    } else {
        cull_by_frustum(frame, shared, views);
    }
}

void ViewCuller::fill_results(const FrameView& frame, SharedCullState& shared,
                              std::span<const ViewCuller> views) {
    if (view_.shadow && tests_readers()) {
        drop_hidden_shadows(frame, views, view_.shadow->readers, shared.visits);
    }
    results_.fill(frame, shared.visits, shared.sort_entries);
}

void ViewCuller::cull_by_frustum(const FrameView& frame, SharedCullState& shared,
                                 std::span<const ViewCuller> views) {
    frames_at_rest_ = frames_unchanged_ = 0;
    walk_leaves(frame.scene, frustum_, every_child, [&](std::uint32_t leaf, PlaneMask crossed) {
        shared.visits.push_back({leaf, crossed, test_leaf(frame.scene, frustum_, leaf, crossed)});
        return true;
    });
    fill_results(frame, shared, views);
    end_frame_without_occlusion();
}

void ViewCuller::cull_by_occlusion(const FrameView& frame, SharedCullState& shared,
                                   std::span<const ViewCuller> views) {
    if (library_version_ != shared.library.version()) frames_unchanged_ = 0;
    library_version_ = shared.library.version();
    if (frames_unchanged_ == frames_to_settle) {
        counters_ = {};
        return;
    }

    // A scene that changes in every frame never settles, and gets this effort only when the camera
    // stops.
    const bool settling =
        frames_unchanged_ >= first_settling_frame ||
        (frames_at_rest_ >= first_settling_frame && frames_at_rest_ < frames_to_settle);
    const Work work = cull_occluded(frame, settling ? Search::thorough : Search::spread, history_,
                                    *shared.occlusion, buffer_, shared.visits);
    counters_ = {work.rectangles, work.occluders, work.polygons};
    has_depth_ = true;
    fill_results(frame, shared, views);
    ++frames_unchanged_;
    frames_at_rest_ = std::min(frames_at_rest_ + 1, frames_to_settle);
    if (frame.options.back_off) payoff_.review(frame, shared.visits, work);
}

}  // namespace sightline
