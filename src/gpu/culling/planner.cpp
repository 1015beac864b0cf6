#include "gpu/culling/planner.hpp"

#include <algorithm>

#include "policy/costs.hpp"
#include "support/errors.hpp"

namespace sightline::gpu {
namespace {

// Past this, taking moved instances out of a list costs more than culling afresh.
constexpr std::size_t most_retractions = 1 << 16;

OrderDesc order_desc(const Settings& settings, const WorkShapes& shapes) {
    return {settings.has_separate_draws(), settings.see_through_back_to_front,
            shapes.wanted_blocks()};
}

}  // namespace

Planner::Planner(std::shared_ptr<const SceneData> scene, const GpuOptions& options,
                 const GpuFeatures& features, PlanBuilder& builder)
    : scene_(std::move(scene)),
      settings_(options, features, builder.host().packed_commands),
      builder_(builder),
      shapes_(builder.limits(), options.tuning),
      tables_(order_desc(settings_, shapes_), builder),
      scratch_(settings_, builder.buffers()),
      lists_(settings_, builder.buffers()),
      phases_(settings_, shapes_, builder),
      pyramid_(builder.buffers().add(Memory::device, "depth pyramids")),
      report_buffer_(builder.buffers().add(Memory::readback, "reports")),
      pending_(builder.buffers().frames_in_flight()) {
    if (!scene_) throw Error(ErrorCode::invalid_argument, "the scene was moved from");
    check_costs(options.costs);
    if (!(options.early_min_pixels >= 0)) {
        throw Error(ErrorCode::invalid_argument, "early_min_pixels must be 0 or more");
    }
}

void Planner::check_call(std::span<const View> views) {
    if (stage_ == Stage::late_due) {
        throw Error(ErrorCode::out_of_order,
                    "the last frame has no late phase: record one, or discard the frame");
    }
    if (views.empty()) throw Error(ErrorCode::invalid_argument, "a frame needs a view");
    if (views.size() > limits::views) {
        throw make_error(ErrorCode::limit, "%zu views are past the limit of %u", views.size(),
                         limits::views);
    }
    if (const Result<void> committed = scene_->check_committed(); !committed) {
        throw Error(committed.error());
    }
    new_setups_.clear();
    for (std::size_t i = 0; i < views.size(); ++i) {
        new_setups_.push_back(value_or_throw(set_up_view(views, i)));
    }
}

Plan Planner::plan_early(std::span<const View> views,
                         const std::optional<TransformSource>& transforms) {
    check_call(views);
    ++frame_;
    discardable_ = true;
    try {
        builder_.begin_frame(frame_);
        builder_.begin(Barrier::after_draws);
        read_report();
        tables_.update(*scene_);
        if (tables_.reads_transforms() && !transforms) {
            throw Error(ErrorCode::invalid_argument,
                        "an instance is flagged transform_on_gpu, but no transforms were given");
        }
        start_views(views);
        lay_out_lists();
        const Plan plan = plan_early_passes(transforms);
        stage_ =
            std::ranges::any_of(views, asks_for_occlusion) ? Stage::late_due : Stage::late_optional;
        return plan;
    } catch (...) {
        discard_frame();
        throw;
    }
}

void Planner::discard_frame() noexcept {
    if (!discardable_) return;
    discardable_ = false;
    pending().frame = 0;
    --frame_;
    stage_ = Stage::between_frames;
    view_count_ = 0;
    scratch_.forget();
    tables_.forget_uploads();
}

void Planner::read_report() {
    const PendingReport& finished = pending();
    if (finished.frame == 0) return;
    report_.read(finished, builder_.buffers().read(finished.buffer));
    for (std::size_t i = 0; i < finished.views.size(); ++i) {
        views_[i].observe(finished.views[i].tests, report_.outcomes()[i]);
    }
}

GpuReport Planner::report() const {
    if (!settings_.counters && !settings_.visible_bits) return {};
    GpuReport report = report_.report();
    if (!settings_.counters) report.counters = {};
    return report;
}

void Planner::start_views(std::span<const View> views) {
    const auto cells_of = [](const View& view) {
        return (tile_count(view) + receiver_tile_count(view)) * tile_cells;
    };
    std::uint64_t cells = 0;
    for (const View& view : views) cells += cells_of(view);
    const bool pyramids_lost =
        builder_.buffers().reserve(pyramid_, cells * sizeof(float), BufferPool::Contents::dropped);
    const std::uint32_t continuing_views = pyramids_lost ? 0 : view_count_;

    if (views.size() > views_.size()) views_.resize(views.size(), ViewState(settings_));
    needs_depth_.resize(views.size());
    view_count_ = static_cast<std::uint32_t>(views.size());
    ViewState::Start start{
        .frame = frame_, .scene = {scene_->meshes_with_levels != 0, tables_.has_distance_ranges()}};
    for (std::uint32_t i = 0; i < view_count_; ++i) {
        views_[i].reach.find(*scene_, tables_, views[i], new_setups_[i],
                             {.few_leaves = views.size() > 1, .exact_room = settings_.static_ids});
        start.continues = i < continuing_views;
        views_[i].begin_frame(views[i], new_setups_[i], start);
        start.first_cell += cells_of(views[i]);
        needs_depth_[i] = asks_for_occlusion(views[i]);
    }
    for (std::uint32_t i = 0; i < view_count_; ++i) views_[i].find_readers(this->views());
}

void Planner::lay_out_lists() {
    const DrawOrder& order = tables_.order();
    const bool scratch_lost = scratch_.update(tables_, scene_->instances.size(), views());
    lists_.update(order, scene_->instances.size(), views());
    const std::size_t moved = tables_.unsettled().size();
    const bool outdated = tables_.redescribed() || moved > most_retractions;

    PendingReport& report = pending();
    report.views.resize(view_count_);
    for (std::uint32_t i = 0; i < view_count_; ++i) {
        views_[i].choose_early_list({.scratch_lost = scratch_lost,
                                     .list_lost = outdated || !lists_.kept_list(i),
                                     .moves = moved != 0,
                                     .same_places = moved != 0 && lists_.kept_places(i),
                                     .key_revision = order.revision()});
        report.views[i] = {views_[i].tests(), views_[i].early_list()};
    }
    lists_.publish(views());

    builder_.buffers().renew(report_buffer_, std::uint64_t{scratch_.report_words()} * sizeof(uint));
    report.frame = frame_;
    report.buffer = report_buffer_.id();
    report.view_capacity = scratch_.view_capacity();
    report.visible_words = scratch_.visible_words();
    report.members = tables_.member_count();
    report.mean_weight = static_cast<double>(order.room().weight) /
                         static_cast<double>(std::max<std::uint64_t>(order.room().ids, 1));
}

bool Planner::any_view_culls_in(Phase phase) const {
    return std::ranges::any_of(views(),
                               [&](const ViewState& view) { return view.culls_in(phase); });
}

Plan Planner::plan_early_passes(const std::optional<TransformSource>& transforms) {
    const bool ends_frame = !any_view_culls_in(Phase::late);
    tables_.plan_edits();
    // Where they can wait, the moves are placed beside the pyramid.
    if (ends_frame || any_view_culls_in(Phase::early)) {
        tables_.placed().plan_moves();
        tables_.placed().forget_moves();
    }
    if (tables_.reads_transforms() && transforms) {
        tables_.placed().plan_host_transforms(*scene_, *transforms);
    }
    const auto writes = [](const ViewState& view) { return view.writes_in(Phase::early); };
    if (!ends_frame && !settings_.instance_words && std::ranges::none_of(views(), writes)) {
        return builder_.finish(Barrier::before_draws);
    }
    begin_phase(Phase::early, {});
    return finish_phase(ends_frame);
}

void Planner::begin_phase(Phase phase, std::span<const DepthSource> depths) {
    phases_.begin({tables_, scratch_, lists_, views(), pyramid_.whole()}, phase, depths);
    for (std::uint32_t i = 0; i < view_count_; ++i) {
        if (!views_[i].culls_in(phase)) continue;
        pending().views[i].groups_tested =
            phases_.tests_groups(i) ? views_[i].reach.group_count() : 0;
    }
}

Plan Planner::finish_phase(bool ends_frame) {
    phases_.plan_marks();
    phases_.plan_lists(ends_frame ? &report_buffer_ : nullptr);
    return builder_.finish(ends_frame ? Barrier::before_read_back : Barrier::before_draws);
}

const std::vector<bool>& Planner::views_needing_depth() const {
    if (stage_ == Stage::between_frames) {
        throw Error(ErrorCode::out_of_order, "a late phase must follow an early phase");
    }
    return needs_depth_;
}

Plan Planner::plan_late(std::span<const DepthSource> depths) {
    for (std::uint32_t i = 0; i < view_count_; ++i) {
        const Viewport& viewport = views_[i].view().viewport;
        if (needs_depth_[i] && (std::uint64_t{viewport.x} + viewport.width > depths[i].width ||
                                std::uint64_t{viewport.y} + viewport.height > depths[i].height)) {
            throw make_error(ErrorCode::invalid_argument,
                             "the viewport of view %u reaches outside its %ux%u depth image", i,
                             depths[i].width, depths[i].height);
        }
    }
    if (std::ranges::none_of(views(), &ViewState::builds_pyramid)) return {};

    builder_.begin(Barrier::after_depth);
    begin_phase(Phase::late, depths);
    tables_.placed().plan_moves();
    phases_.plan_pyramids();
    if (!any_view_culls_in(Phase::late)) return builder_.finish(Barrier::before_draws);
    return finish_phase(true);
}

std::span<const BucketRange> Planner::ranges(DrawList list, std::uint32_t view) const noexcept {
    return view < view_count_ ? lists_.ranges(list, view) : std::span<const BucketRange>{};
}

FrameView Planner::frame_view(std::uint32_t view) const {
    if (view_count_ == 0) throw Error(ErrorCode::out_of_order, "an early phase must come first");
    if (view >= view_count_) {
        throw make_error(ErrorCode::invalid_argument, "the frame has no view %u", view);
    }
    const ViewState& state = views_[view];
    const bool built = stage_ == Stage::between_frames && state.builds_pyramid();
    return {frame_,
            view,
            state.view(),
            state.setup(),
            built ? pyramid_.whole() : BufferRange{},
            state.packed().constants.first_cell,
            true};
}

}  // namespace sightline::gpu
