#include "gpu/planner.hpp"

#include <algorithm>

#include "geometry/split_point.hpp"
#include "support/errors.hpp"

namespace sightline::gpu {
namespace {

std::uint32_t variant_of(const GpuOptions& options, const GpuFeatures& features) {
    const bool compacts = features.draw_count && features.multi_draw && features.first_instance;
    const bool unordered = options.layout == DrawLayout::unordered && compacts;
    const bool separate =
        !unordered && (options.layout != DrawLayout::instanced || !features.first_instance);
    return (unordered ? with_unordered_draws : 0) | (separate ? with_separate_draws : 0) |
           (compacts ? 0 : with_static_commands) | (features.first_instance ? 0 : with_static_ids) |
           (options.tight_tests && !options.reprojection ? with_tight_tests : 0) |
           (options.counters ? with_counters : 0) | (options.visible_bits ? with_visible_bits : 0) |
           (options.combined_list && options.layout != DrawLayout::unordered ? with_combined_list
                                                                             : 0) |
           (options.reprojection ? with_reprojection : 0);
}

}  // namespace

Planner::Planner(std::shared_ptr<const SceneData> scene, const GpuOptions& options,
                 const GpuFeatures& features, PlanBuilder& builder)
    : scene_(std::move(scene)),
      variant_(variant_of(options, features)),
      backs_off_(options.back_off && options.counters && !options.reprojection),
      builder_(builder),
      buffers_(builder.buffers()),
      tables_(variant_, builder.limits()),
      layout_(variant_),
      pending_(builder.buffers().frames_in_flight()) {
    if (!scene_) throw Error(ErrorCode::invalid_argument, "the scene was moved from");
}

std::vector<Program> Planner::usual_programs() const {
    const bool has_patches = std::ranges::any_of(
        scene_->meshes, [](const MeshRecord& mesh) { return !mesh.clusters.empty(); });
    std::vector<Program> programs{{Shader::apply_edits}, {Shader::build_pyramid}};
    for (const std::uint32_t phase : {0U, with_late_phase}) {
        const WorkShapes shapes(builder_.limits(), variant_ | phase, has_patches);
        for (const CullShape& shape : shapes.cull({scene_->leaf_count(), scene_->leaf_count()})) {
            if (shape.groups_per_workgroup != 0) programs.push_back(shape.program);
        }
        programs.push_back(shapes.write_lists());
        if (phase != 0 && has(with_tight_tests)) programs.push_back(shapes.test_faces(1));
    }
    return programs;
}

WorkShapes Planner::shapes_for(std::uint32_t phase) const {
    return {builder_.limits(), variant_ | phase, tables_.patch_count() != 0};
}

CullConstants Planner::constants_for(std::uint32_t phase) const {
    CullConstants constants = layout_.constants();
    constants.leaf_count = tables_.leaf_count();
    constants.patch_count = tables_.patch_count();
    constants.phase_options = phase | (is_odd_frame() ? with_odd_frame : 0);
    return constants;
}

Plan Planner::plan_early(std::span<const View> views,
                         const std::optional<TransformSource>& transforms) {
    if (phase_ == Phase::late_due) {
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

    ++frame_;
    discardable_ = true;
    Plan plan;
    try {
        builder_.begin_frame(frame_);
        builder_.begin(Barrier::after_draws);
        buffers_.begin_frame();
        read_report();
        tables_.update(*scene_, buffers_);
        if (tables_.reads_transforms() && !transforms) {
            throw Error(ErrorCode::invalid_argument,
                        "an instance is flagged transform_on_gpu, but no transforms were given");
        }
        groups_.choose(*scene_, tables_, views, new_setups_);
        layout_.update(tables_, scene_->instances.size(), views, groups_.views(), is_odd_frame(),
                       buffers_);
        start_views(views);
        deal_tasks();

        const EditConstants edits{buffers_.upload_edits()};
        builder_.dispatch({{Shader::apply_edits}, divide_up(edits.count, wide_workgroup)}, edits,
                          buffers_.bindings());
        if (tables_.reads_transforms() && transforms) plan_placing(*transforms);
        plan_cull(0);
        plan = plan_lists(0, std::ranges::none_of(this->views(), &ViewState::has_two_phases));
    } catch (...) {
        discard_frame();
        throw;
    }
    phase_ =
        std::ranges::any_of(views, asks_for_occlusion) ? Phase::late_due : Phase::late_optional;
    return plan;
}

void Planner::discard_frame() noexcept {
    if (!discardable_) return;
    discardable_ = false;
    pending_[frame_ % pending_.size()].frame = 0;
    --frame_;
    phase_ = Phase::between_frames;
    view_count_ = 0;
    layout_.forget();
    tables_.forget_uploads();
}

void Planner::read_report() {
    PendingReport& pending = pending_[frame_ % pending_.size()];
    if (pending.frame == 0 || !has(with_counters | with_visible_bits)) return;
    report_.read(pending, builder_.buffers().read(pending.buffer), has(with_counters));
    for (std::size_t i = 0; i < report_.savings().size(); ++i) {
        views_[i].observe(pending.views[i].work, report_.savings()[i]);
    }
}

void Planner::start_views(std::span<const View> views) {
    std::uint64_t cells = 0;
    for (const View& view : views) cells += std::uint64_t{tile_count(view)} * tile_cells;
    const bool pyramids_lost =
        buffers_.reserve(bind_pyramid, cells * sizeof(float), BufferSet::Contents::dropped);
    const std::uint32_t continuing_views = pyramids_lost ? 0 : view_count_;

    views_.resize(std::max(views_.size(), views.size()), ViewState(variant_, backs_off_));
    needs_depth_.resize(views.size());
    PendingReport& pending = pending_[frame_ % pending_.size()];
    pending.views.resize(views.size());
    pending.frame = frame_;
    pending.buffer = buffers_[bind_report].id();
    pending.view_capacity = layout_.constants().view_capacity;
    pending.visible_words = layout_.constants().visible_words;
    pending.members = tables_.member_count();
    pending.mean_weight = tables_.order().mean_weight();
    view_count_ = static_cast<std::uint32_t>(views.size());

    const bool tests_groups = shapes_for(0).tests_groups(groups_.counts());
    std::uint32_t first_cell = 0;
    for (std::uint32_t i = 0; i < view_count_; ++i) {
        views_[i].begin_frame(views[i], new_setups_[i], first_cell, i < continuing_views);
        needs_depth_[i] = asks_for_occlusion(views[i]);
        pending.views[i] = {views_[i].work(), tests_groups ? groups_.views()[i].count : 0};
        first_cell += tile_count(views[i]) * tile_cells;
    }
    std::byte* rows = buffers_.renew(bind_views, views.size() * sizeof(ViewRow)).data();
    for (std::uint32_t i = 0; i < view_count_; ++i) {
        views_[i].find_readers(this->views());
        std::memcpy(rows + i * sizeof(ViewRow), &views_[i].row(), sizeof(ViewRow));
    }
}

void Planner::deal_tasks() {
    view_tables_.begin(layout_.places(), groups_.leaves());
    // Only the late phase needs the larger program.
    const bool tests_readers = std::ranges::any_of(views(), &ViewState::tests_readers);
    for (const std::uint32_t phase : {0U, with_late_phase}) {
        const std::uint32_t bits = phase != 0 && tests_readers ? phase | with_reader_tests : phase;
        const std::array<CullShape, 2> shapes = shapes_for(bits).cull(groups_.counts());
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            cull_dispatches_[phase][i] =
                view_tables_.deal(shapes[i], groups_.views(), views(), phase != 0);
        }
    }
    view_tables_.upload(buffers_);
}

std::span<const BucketRange> Planner::ranges(DrawList list, std::uint32_t view) const noexcept {
    if (view >= view_count_) return {};
    return layout_.ranges(list, view, views_[view].has_two_phases());
}

FrameView Planner::frame_view(std::uint32_t view) const {
    if (view_count_ == 0) throw Error(ErrorCode::out_of_order, "an early phase must come first");
    if (view >= view_count_) {
        throw make_error(ErrorCode::invalid_argument, "the frame has no view %u", view);
    }
    const ViewState& state = views_[view];
    const bool built = phase_ == Phase::between_frames && state.builds_pyramid();
    return {frame_,
            view,
            state.view(),
            state.setup(),
            built ? buffers_[bind_pyramid].whole() : BufferRange{},
            state.first_cell(),
            has(with_counters | with_visible_bits)};
}

void Planner::plan_placing(const TransformSource& transforms) {
    const SplitPoint origin = split(transforms.origin);
    const PlaceConstants constants{.origin = origin.value,
                                   .leaf_count = tables_.leaf_count(),
                                   .origin_residue = origin.residue,
                                   .transform_count = transforms.count,
                                   .first_word = transforms.first_word,
                                   .stride = transforms.stride_words,
                                   .row_step = transforms.rows ? 4U : 1U,
                                   .column_step = transforms.rows ? 1U : 4U};
    builder_.dispatch({{Shader::place_instances}, tables_.leaf_count()}, constants,
                      buffers_.bindings());
}

void Planner::plan_cull(std::uint32_t phase) {
    CullConstants constants = constants_for(phase);
    for (const CullDispatch& cull : cull_dispatches_[phase]) {
        constants.task = cull.task;
        constants.first_task = cull.first_task;
        builder_.dispatch({cull.program, cull.task.workgroups}, constants, buffers_.bindings());
    }
}

Plan Planner::plan_lists(std::uint32_t phase, bool ends_frame) {
    // From the first view that has this phase's lists to the last.
    const auto has_lists = [&](std::uint32_t view) {
        return groups_.views()[view].members != 0 && (phase == 0 || views_[view].has_two_phases());
    };
    std::uint32_t first = 0;
    std::uint32_t last = view_count_ - 1;
    while (first < last && !has_lists(first)) ++first;
    while (first < last && !has_lists(last)) --last;

    CullConstants constants = constants_for(phase);
    constants.task = {first,
                      constants.block_count * (phase == 0 ? 1 : constants.lists_per_view - 1)};
    const bool reports = ends_frame && has(with_counters | with_visible_bits);
    if (reports) {
        constants.report_workgroups =
            divide_up(std::max(constants.visible_words, constants.view_capacity * tally_count),
                      wide_workgroup);
    }
    builder_.dispatch({shapes_for(phase).write_lists(),
                       constants.task.workgroups + constants.report_workgroups, last - first + 1},
                      constants, buffers_.bindings());
    if (reports) builder_.read_back(buffers_[bind_report]);
    return builder_.finish(reports ? Barrier::before_read_back : Barrier::before_draws);
}

const std::vector<bool>& Planner::views_needing_depth() const {
    if (phase_ == Phase::between_frames) {
        throw Error(ErrorCode::out_of_order, "a late phase must follow an early phase");
    }
    return needs_depth_;
}

// The pyramids for `rectangles`, or else the tight tests. Neighbouring views share a dispatch if
// they read one image in one way.
void Planner::plan_depth_passes(ViewWork pass, std::span<const DepthSource> depths) {
    const auto depth_of = [&](std::uint32_t view) {
        return depth_constants(views_[view].view(), views_[view].setup(), depths[view],
                               views_[view].first_cell());
    };
    const WorkShapes shapes = shapes_for(with_late_phase);
    for (std::uint32_t first = 0, end = 1; first < view_count_; first = end++) {
        if (views_[first].work() < pass) continue;
        CullConstants constants = constants_for(with_late_phase);
        constants.depth = depth_of(first);
        const auto can_join = [&](std::uint32_t view) {
            const DepthConstants own = depth_of(view);
            return views_[view].work() >= pass && depths[view].image != 0 &&
                   depths[view].image == depths[first].image &&
                   own.scale == constants.depth.scale && own.bias == constants.depth.bias &&
                   own.samples == constants.depth.samples;
        };
        std::uint32_t tiles = tile_count(views_[first].view());
        for (; end < view_count_ && can_join(end); ++end) {
            tiles = std::max(tiles, tile_count(views_[end].view()));
        }
        const std::uint32_t samples = constants.depth.samples;
        const bool faces = pass == ViewWork::faces;
        constants.task = {
            first, faces ? shapes.face_workgroups(tables_.member_count(), end - first) : tiles};
        const Program pyramid{samples > 1 ? Shader::build_pyramid_multisampled
                                          : Shader::build_pyramid};
        builder_.dispatch({faces ? shapes.test_faces(samples) : pyramid, constants.task.workgroups,
                           end - first, first},
                          constants, buffers_.bindings());
    }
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
    plan_depth_passes(ViewWork::rectangles, depths);
    if (has(with_reprojection)) return builder_.finish(Barrier::before_draws);
    plan_cull(with_late_phase);
    plan_depth_passes(ViewWork::faces, depths);
    return plan_lists(with_late_phase, true);
}

}  // namespace sightline::gpu
