#include "gpu/culling/phase_planner.hpp"

#include <algorithm>
#include <functional>

namespace sightline::gpu {
namespace {

static_assert(limits::views <= 1U << task_view_bits);

// A thread compares its draw with this many at first, and then searches so many sorted runs.
constexpr std::uint32_t first_sort_ways = 512;
constexpr std::uint32_t later_sort_ways = 32;

std::uint32_t bit_of(Phase phase) {
    return phase == Phase::late ? with_late_phase : 0;
}

bool is_rewritten(const ViewState& view) {
    return view.early_list() == EarlyList::rewritten;
}

}  // namespace

PhasePlanner::PhasePlanner(const Settings& settings, const WorkShapes& shapes, PlanBuilder& builder)
    : settings_(settings),
      shapes_(shapes),
      builder_(builder),
      view_tables_(builder.buffers().add(Memory::constants, "draw lists of these views")) {}

Program PhasePlanner::cull_program(Phase phase, const CullLoad& load, std::uint32_t samples,
                                   std::uint32_t scene_bits) const {
    const Shader shader = !load.faces   ? Shader::cull
                          : samples > 1 ? Shader::cull_faces_multisampled
                                        : Shader::cull_faces;
    return {shader,
            bit_of(phase) | scene_bits | (settings_.visible_bits ? with_visible_bits : 0) |
                (settings_.reprojection ? with_reprojection : 0) |
                (settings_.sorts() ? with_sorting : 0),
            shapes_.cull_width(load)};
}

Program PhasePlanner::list_program() const {
    return {Shader::write_lists,
            (settings_.static_commands ? with_static_commands : 0) |
                (settings_.static_ids ? with_static_ids : 0) |
                (settings_.packed_commands ? with_packed_commands : 0) |
                (settings_.sorts() ? with_sorting : 0),
            shapes_.block_width()};
}

Program PhasePlanner::sort_program() const {
    return {Shader::sort_draws,
            (settings_.static_ids ? with_static_ids : 0) |
                (settings_.packed_commands ? with_packed_commands : 0),
            plain_width};
}

std::vector<Program> PhasePlanner::all_programs() const {
    std::vector<Program> programs{{Shader::build_pyramid, 0, shapes_.tile_width()},
                                  {Shader::build_pyramid_multisampled, 0, shapes_.tile_width()},
                                  {Shader::map_receivers, 0, shapes_.tile_width()},
                                  {Shader::retract, 0, plain_width},
                                  {Shader::sum_blocks, 0, run_blocks},
                                  list_program()};
    std::ranges::copy(DeviceTables::all_programs(), std::back_inserter(programs));
    if (settings_.instance_words) programs.push_back({Shader::write_words, 0, plain_width});
    if (settings_.sorts()) programs.push_back(sort_program());
    constexpr std::uint32_t scene_bits = with_patches | with_distance_ranges | with_receivers;
    for (std::uint32_t bits = 0; bits <= scene_bits; ++bits) {
        if ((bits & ~scene_bits) != 0) continue;
        for (const std::uint32_t views : {1U, 2U}) {
            const CullLoad load{.views = views};
            programs.push_back(cull_program(Phase::early, load, 1, bits & ~with_receivers));
            programs.push_back(cull_program(Phase::late, load, 1, bits));
            if (!settings_.tight_tests) continue;
            for (const std::uint32_t samples : {1U, 2U}) {
                programs.push_back(
                    cull_program(Phase::late, {.views = views, .faces = true}, samples, bits));
            }
        }
    }
    return programs;
}

std::vector<Program> PhasePlanner::usual_programs(const SceneData& scene) const {
    const bool has_patches = std::ranges::any_of(
        scene.meshes, [](const MeshRecord& mesh) { return !mesh.clusters.empty(); });
    const std::uint32_t bits = has_patches ? with_patches : 0;
    std::vector<Program> programs{{Shader::build_pyramid, 0, shapes_.tile_width()},
                                  cull_program(Phase::early, {.views = 1}, 1, bits),
                                  list_program()};
    if (settings_.reprojection) return programs;
    programs.push_back(
        cull_program(Phase::late, {.views = 1, .faces = settings_.tight_tests}, 1, bits));
    if (settings_.tight_tests && settings_.back_off) {
        programs.push_back(cull_program(Phase::late, {.views = 1}, 1, bits));
    }
    return programs;
}

void PhasePlanner::begin(const Frame& frame, Phase phase, std::span<const DepthSource> depths) {
    phase_ = phase;
    views_ = frame.views;
    depths_ = depths;
    const SceneTables& scene = frame.tables;
    const bool has_receivers =
        phase == Phase::late && std::ranges::any_of(views_, &ViewState::tests_readers);
    scene_bits_ = (scene.clustered().patch_count() != 0 ? with_patches : 0) |
                  (scene.has_distance_ranges() ? with_distance_ranges : 0) |
                  (has_receivers ? with_receivers : 0);
    const auto has_runs = [&](const SceneRange& range) { return shapes_.sums_runs(range.blocks); };
    constants_ = {.first_task = no_place,
                  .leaf_count = scene.leaf_count(),
                  .patch_count = scene.clustered().patch_count(),
                  .patch_rows = scene.clustered().patch_rows(),
                  .block_count = scene.order().block_count(),
                  .block_rows = scene.order().block_rows(),
                  .has_run_sums = std::ranges::any_of(scene.order().ranges(), has_runs) ? 1U : 0U};
    frame.scratch.describe(constants_);

    tables_.begin(views_.size());
    lists_.clear();
    sorts_.clear();
    for (std::size_t i = 0; i < views_.size(); ++i) {
        const ViewState& view = views_[i];
        ViewRow row{.constants = view.packed().constants, .casters = view.packed().casters};
        std::ranges::copy(view.packed().planes, row.planes);
        frame.scratch.describe(i, view.set_in(phase), row.work);
        frame.lists.describe(i, view, phase, row.work, tables_, sorts_);
        if (view.clears_stale_marks_in(phase)) row.work.flags |= work_clears_stale;
        if (is_rewritten(view)) row.work.flags |= work_retracts;
        tables_.set_view(i, row);
        const uint lists = (row.work.flags & work_splits) != 0 ? 3 : view.writes_in(phase) ? 1 : 0;
        for (uint list = 0; list < lists; ++list) lists_.push_back(static_cast<uint>(i) * 4 + list);
    }
    first_list_ = tables_.append(std::span<const std::uint32_t>(lists_)) * 4;
    first_sort_ = tables_.append(std::span<const SortJob>(sorts_));
    if (phase == Phase::early && std::ranges::any_of(views_, is_rewritten)) {
        constants_.first_entry = tables_.append(scene.unsettled()) * 4;
        constants_.entry_count = static_cast<uint>(scene.unsettled().size());
    }
    group_views();
    for (std::uint32_t i = 0; i < culls_.size(); ++i) deal_tasks(i);
    std::ranges::copy(tables_.bytes(),
                      builder_.buffers().renew(view_tables_, tables_.bytes().size()).begin());

    bindings_ = scene.bindings();
    frame.scratch.bind(bindings_);
    frame.lists.bind(bindings_);
    bindings_[bind_pyramid] = frame.pyramid;
    bindings_[bind_views] = bindings_[bind_view_tables] = view_tables_.whole();
}

DepthConstants PhasePlanner::depth_of(std::uint32_t view) const {
    const ViewState& state = views_[view];
    return depth_constants(state.view(), state.setup(), depths_[view],
                           state.packed().constants.first_cell);
}

// Whether the two read one image in one way.
bool PhasePlanner::share_depth(std::uint32_t view, std::uint32_t other) const {
    if (depths_[view].image == 0 || depths_[view].image != depths_[other].image) return false;
    const DepthConstants a = depth_of(view);
    const DepthConstants b = depth_of(other);
    return a.scale == b.scale && a.bias == b.bias && a.samples == b.samples;
}

void PhasePlanner::group_views() {
    culls_.clear();
    cull_of_view_.assign(views_.size(), no_place);
    tests_groups_.assign(views_.size(), false);
    for (std::uint32_t view = 0; view < views_.size(); ++view) {
        if (!views_[view].culls_in(phase_)) continue;
        const bool faces = phase_ == Phase::late && views_[view].tests() == ViewTests::faces;
        auto cull = std::ranges::find_if(culls_, [&](const CullDispatch& other) {
            return faces == other.load.faces && (!faces || share_depth(view, other.depth_view));
        });
        if (cull == culls_.end()) cull = culls_.emplace(cull);
        if (faces) cull->depth_view = view;
        cull->load = {cull->load.groups + views_[view].reach.group_count(), cull->load.views + 1,
                      faces};
        cull_of_view_[view] = static_cast<std::uint32_t>(cull - culls_.begin());
    }
}

// Shares a dispatch among its views, each by how much it has to test.
void PhasePlanner::deal_tasks(std::uint32_t index) {
    CullDispatch& cull = culls_[index];
    // The tasks must be one run, so their leaves go first.
    std::array<std::uint32_t, limits::views> first_listed;
    for (std::uint32_t view = 0; view < views_.size(); ++view) {
        const ViewReach& reach = views_[view].reach;
        if (cull_of_view_[view] != index) continue;
        first_listed[view] = reach.lists_leaves() ? tables_.append(reach.leaves()) * 4 : no_place;
    }
    if (cull.load.views > 1) cull.first_task = tables_.size();

    // A view that lists from all of the scene has the slowest workgroups, so it starts first, and
    // the others fill in behind it.
    std::uint32_t workgroups = 0;
    for (const bool slow : {true, false}) {
        for (std::uint32_t view = 0; view < views_.size(); ++view) {
            const ViewState& state = views_[view];
            const bool decides = phase_ == Phase::late || !state.has_two_phases();
            if (cull_of_view_[view] != index || slow != (decides && !state.reach.lists_leaves())) {
                continue;
            }
            const bool in_view = state.reach.lists_leaves() && !state.builds_pyramid() &&
                                 constants_.patch_count == 0;
            const CullShare share =
                shapes_.cull_share(cull.load, state.reach.group_count(), in_view);
            tests_groups_[view] = share.tests_groups();
            cull.task = {view | workgroups << task_view_bits,
                         share.workgroups | share.split << task_split_shift,
                         state.reach.group_count(), first_listed[view]};
            if (cull.load.views == 1) return;
            for (std::uint32_t i = 0; i < share.workgroups; ++i) tables_.append_one(cull.task);
            workgroups += share.workgroups;
        }
    }
    cull.task = {.workgroups_split = workgroups};
}

template <typename Has>
void PhasePlanner::dispatch_views(Has has, Program program, std::uint32_t workgroups,
                                  CullConstants constants) {
    std::uint32_t first = 0;
    auto end = static_cast<std::uint32_t>(views_.size());
    while (first < end && !std::invoke(has, views_[first])) ++first;
    while (first < end && !std::invoke(has, views_[end - 1])) --end;
    if (first == end) return;
    constants.task.view_first_workgroup = first;
    builder_.dispatch({program, workgroups, end - first}, constants, bindings_);
}

// Neighbouring views share a dispatch if they can. No two have the same cells.
void PhasePlanner::plan_pyramids() {
    const auto count = static_cast<std::uint32_t>(views_.size());
    for (std::uint32_t first = 0, end = 1; first < count; first = end++) {
        if (!views_[first].builds_pyramid()) continue;
        std::uint32_t tiles = tile_count(views_[first].view());
        for (; end < count && views_[end].builds_pyramid() && share_depth(first, end); ++end) {
            tiles = std::max(tiles, tile_count(views_[end].view()));
        }
        CullConstants constants = constants_;
        constants.depth = depth_of(first);
        constants.task = {first};
        const Shader shader = constants.depth.samples > 1 ? Shader::build_pyramid_multisampled
                                                          : Shader::build_pyramid;
        builder_.dispatch({{shader, 0, shapes_.tile_width()}, tiles, end - first, first}, constants,
                          bindings_);
    }
}

void PhasePlanner::plan_marks() {
    if (phase_ == Phase::late) {
        std::uint32_t tiles = 0;
        for (const ViewState& view : views_)
            tiles = std::max(tiles, receiver_tile_count(view.view()));
        dispatch_views(&ViewState::tests_readers, {Shader::map_receivers, 0, shapes_.tile_width()},
                       tiles, constants_);
    }
    dispatch_views(is_rewritten, {Shader::retract, 0, plain_width},
                   divide_up(constants_.entry_count, plain_width), constants_);
    for (const CullDispatch& cull : culls_) {
        CullConstants constants = constants_;
        if (cull.load.faces) constants.depth = depth_of(cull.depth_view);
        constants.task = cull.task;
        constants.first_task = cull.first_task;
        builder_.dispatch(
            {cull_program(phase_, cull.load, constants.depth.samples, scene_bits_),
             cull.task.workgroups_split % (1U << task_split_shift), 1, cull.depth_view},
            constants, bindings_);
    }
}

void PhasePlanner::plan_lists(const Buffer* report) {
    if (settings_.instance_words) {
        const auto has_words = [&](const ViewState& view) {
            return view.writes_in(phase_) ||
                   (phase_ == Phase::early && view.early_list() != EarlyList::none);
        };
        dispatch_views(has_words, {Shader::write_words, 0, plain_width},
                       divide_up(std::uint64_t{constants_.leaf_count} * group_size, plain_width),
                       constants_);
    }

    CullConstants constants = constants_;
    const auto lists = static_cast<std::uint32_t>(lists_.size());
    if (lists != 0) {
        const auto is_first_views = [&](std::uint32_t list) { return list / 4 == lists_[0] / 4; };
        constants.task = {lists_[0] / 4, constants.block_count,
                          static_cast<uint>(std::ranges::count_if(lists_, is_first_views)),
                          first_list_};
    }
    if (lists != 0 && constants.has_run_sums != 0) {
        builder_.dispatch(
            {{Shader::sum_blocks, 0, run_blocks}, constants.block_count / run_blocks, lists},
            constants, bindings_);
    }

    constants.report_words = report != nullptr ? constants.members : 0;
    // A pass must have a buffer even for a binding that it will not touch.
    bindings_[bind_report] = report != nullptr ? report->whole() : bindings_[bind_history];
    const Program program = list_program();
    builder_.dispatch(
        {program,
         constants.task.workgroups_split + divide_up(constants.report_words, program.width),
         std::max(lists, 1U)},
        constants, bindings_);
    plan_sorts();
    if (report != nullptr) builder_.read_back(*report);
}

void PhasePlanner::plan_sorts() {
    if (sorts_.empty()) return;
    const std::uint32_t most = std::ranges::max(sorts_, {}, &SortJob::max_commands).max_commands;
    SortConstants constants{.first_job = first_sort_,
                            .job_count = static_cast<uint>(sorts_.size()),
                            .workgroups = sorts_.back().first_workgroup +
                                          divide_up(sorts_.back().max_commands, plain_width),
                            .run = 1,
                            .ways = first_sort_ways};
    while (constants.run < most) {
        builder_.dispatch({sort_program(), constants.workgroups}, constants, bindings_);
        constants.run *= constants.ways;
        constants.ways = later_sort_ways;
        constants.source ^= 1;
    }
}

}  // namespace sightline::gpu
