#include "gpu/culling/phase_planner.hpp"

#include <algorithm>
#include <bit>

namespace sightline::gpu {

PhasePlanner::PhasePlanner(const Settings& settings, const WorkShapes& shapes, PlanBuilder& builder)
    : settings_(settings),
      shapes_(shapes),
      builder_(builder),
      view_tables_(builder.buffers().add(Memory::constants, "draw lists of these views")),
      programs_(settings, shapes),
      tasks_(shapes) {}

template <typename ShapeOf>
PhasePlanner::CountedLayers PhasePlanner::add_layers(ShapeOf shape_of) {
    CountedLayers layers{};
    layer_words_.clear();
    for (std::uint32_t view = 0; view < views_.size(); ++view) {
        const auto [lists, parts] = LayerShape{shape_of(view)};
        if (layer_words_.empty()) {
            layers.first_view = view;
            layers.first_view_lists = parts == 1 ? lists : 0;
        }
        for (std::uint32_t i = 0; i < lists * parts; ++i) {
            layer_words_.push_back((view * 4 + i % lists) | i / lists << layer_part_shift |
                                   (parts - 1) << layer_parts_shift);
        }
    }
    layers.count = static_cast<std::uint32_t>(layer_words_.size());
    layers.first_word = tables_.append(std::span<const std::uint32_t>(layer_words_)) * 4;
    return layers;
}

void PhasePlanner::begin(const Frame& frame, Phase phase, std::span<const DepthSource> depths) {
    phase_ = phase;
    views_ = frame.views;
    depths_ = depths;
    const SceneTables& scene = frame.tables;
    frame_bits_ = CullPrograms::frame_bits(phase, scene, views_);
    block_count_ = scene.order().block_count();
    constants_ = {.first_task = no_place,
                  .leaf_count = scene.leaf_count(),
                  .patch_count = scene.clustered().patch_count(),
                  .patch_rows = scene.clustered().patch_rows(),
                  .block_rows = scene.order().block_rows()};
    frame.scratch.describe(constants_);

    describe_views(frame);
    find_depth_views();
    opens_early_ = can_open_groups_early(scene);
    constants_.opens_early = opens_early_ ? 1 : 0;
    tasks_.deal({phase, views_, works_, depth_views_, constants_.patch_count != 0, opens_early_},
                tables_);
    opening_ = add_layers([&](std::uint32_t view) { return tasks_.tests_groups(view); });
    receiving_ = add_layers(
        [&](std::uint32_t view) { return phase == Phase::late && views_[view].tests_readers(); });
    retracting_ = add_layers([&](std::uint32_t view) {
        return phase == Phase::early && views_[view].early_list() == EarlyList::rewritten;
    });
    wording_ = add_layers(
        [&](std::uint32_t view) { return works_[view].instance_words != uvec4(no_place); });
    std::uint64_t lists = 0;
    for (std::uint32_t view = 0; view < views_.size(); ++view) lists += lists_of(view);
    list_program_ = programs_.lists(lists * block_count_);
    listing_ = add_layers([&](std::uint32_t view) {
        return LayerShape{lists_of(view), parts_of(views_[view])};
    });
    if (retracting_.count != 0) {
        constants_.first_entry = tables_.append(scene.unsettled()) * 4;
        constants_.entry_count = static_cast<uint>(scene.unsettled().size());
    }
    std::ranges::copy(tables_.bytes(),
                      builder_.buffers().renew(view_tables_, tables_.bytes().size()).begin());

    bindings_ = scene.bindings();
    frame.scratch.bind(bindings_);
    frame.lists.bind(bindings_);
    bindings_[bind_pyramid] = frame.pyramid;
    bindings_[bind_views] = bindings_[bind_view_tables] = view_tables_.whole();
}

void PhasePlanner::describe_views(const Frame& frame) {
    tables_.begin(views_.size());
    works_.clear();
    sorts_.clear();
    for (std::size_t i = 0; i < views_.size(); ++i) {
        const ViewState& view = views_[i];
        ViewRow row{.constants = view.packed().constants, .casters = view.packed().casters};
        std::ranges::copy(view.packed().planes, row.planes);
        frame.scratch.describe(i, view.set_in(phase_), row.work);
        frame.lists.describe(i, view, phase_, row.work, tables_, sorts_);
        if (has_dense_marks(view.recently_kept(), constants_.key_words))
            row.work.flags |= work_is_dense;
        row.work.group_count = view.reach.group_count();
        row.work.first_listed = view.reach.lists_leaves() && view.culls_in(phase_)
                                    ? tables_.append(view.reach.leaves()) * 4
                                    : no_place;
        tables_.set_view(i, row);
        works_.push_back(row.work);
    }
    first_sort_ = tables_.append(std::span<const SortJob>(sorts_));
}

std::uint32_t PhasePlanner::lists_of(std::uint32_t view) const {
    if (!views_[view].writes_in(phase_)) return 0;
    return (works_[view].flags & work_splits) != 0 ? 3 : 1;
}

// A draw's place in a sorted list depends on all its ids, so one workgroup must see them.
std::uint32_t PhasePlanner::parts_of(const ViewState& view) const {
    if (settings_.sorts() || view.recently_kept() == ~0U) return 1;
    return parts_of_a_block(view.recently_kept() / std::max(block_count_, 1U), list_program_.width);
}

DepthConstants PhasePlanner::depth_of(std::uint32_t view) const {
    const ViewState& state = views_[view];
    return depth_constants(state.view(), state.setup(), depths_[view],
                           state.packed().constants.first_cell);
}

void PhasePlanner::find_depth_views() {
    const auto share_depth = [&](std::uint32_t view, std::uint32_t other) {
        if (!views_[other].builds_pyramid() || depths_[view].image == 0 ||
            depths_[view].image != depths_[other].image) {
            return false;
        }
        const DepthConstants a = depth_of(view);
        const DepthConstants b = depth_of(other);
        return a.scale == b.scale && a.bias == b.bias && a.samples == b.samples;
    };
    depth_views_.assign(views_.size(), no_depth);
    for (std::uint32_t view = 0; phase_ == Phase::late && view < views_.size(); ++view) {
        if (!views_[view].builds_pyramid()) continue;
        std::uint32_t first = 0;
        while (first < view && !share_depth(view, first)) ++first;
        depth_views_[view] = first;
    }
}

// Beside the pyramids, movers are not placed yet. And `cull` tests groups only against pyramids.
bool PhasePlanner::can_open_groups_early(const SceneTables& scene) const {
    if (phase_ != Phase::late || scene.placed().has_moves() || (frame_bits_ & with_receivers) != 0)
        return false;
    return shapes_.opens_early(members_in_frustum());
}

std::uint64_t PhasePlanner::members_in_frustum() const {
    std::uint64_t members = 0;
    for (const ViewState& view : views_) {
        if (view.culls_in(phase_)) members += view.recently_in_frustum();
    }
    return members;
}

void PhasePlanner::dispatch(Program program, std::uint32_t workgroups, const CountedLayers& layers,
                            CullConstants constants) {
    if (layers.count == 0) return;
    constants.task = std::bit_cast<Task, Layers>(layers);
    builder_.dispatch({program, workgroups, layers.count}, constants, bindings_);
}

void PhasePlanner::plan_groups() {
    std::uint32_t most = 0;
    for (std::uint32_t view = 0; view < views_.size(); ++view) {
        if (tasks_.tests_groups(view)) most = std::max(most, works_[view].group_count);
    }
    // A pass must have a buffer even for a binding that it will not touch. With the pyramids there,
    // it waits for them.
    const auto pyramid = bindings_[bind_pyramid];
    if (opens_early_) bindings_[bind_pyramid] = bindings_[bind_leaves];
    dispatch(programs_.groups(frame_bits_), divide_up(most, plain_width), opening_, constants_);
    bindings_[bind_pyramid] = pyramid;
}

// Neighbouring views share a dispatch if they can. No two have the same cells.
void PhasePlanner::plan_pyramids() {
    const auto count = static_cast<std::uint32_t>(views_.size());
    for (std::uint32_t first = 0, end = 1; first < count; first = end++) {
        if (!views_[first].builds_pyramid()) continue;
        std::uint32_t tiles = tile_count(views_[first].view());
        for (; end < count && depth_views_[end] == depth_views_[first]; ++end) {
            tiles = std::max(tiles, tile_count(views_[end].view()));
        }
        CullConstants constants = constants_;
        constants.depth = depth_of(first);
        constants.task = std::bit_cast<Task>(Layers{.first_view = first});
        builder_.dispatch({programs_.pyramid(constants.depth.samples), tiles, end - first, first},
                          constants, bindings_);
    }
}

void PhasePlanner::plan_marks() {
    std::uint32_t tiles = 0;
    for (const ViewState& view : views_) tiles = std::max(tiles, receiver_tile_count(view.view()));
    dispatch(programs_.receivers(), tiles, receiving_, constants_);
    dispatch({Shader::retract, 0, plain_width}, divide_up(constants_.entry_count, plain_width),
             retracting_, constants_);
    plan_groups();
    for (const CullDispatch& cull : tasks_.dispatches()) {
        CullConstants constants = constants_;
        if (cull.load.faces) constants.depth = depth_of(cull.depth_view);
        if (!cull.load.faces && shapes_.skips_group_depth(members_in_frustum()))
            constants.opens_early = 0;
        constants.task = cull.task;
        constants.first_task = cull.first_task;
        builder_.dispatch({programs_.members(frame_bits_, cull.load.faces, constants.depth.samples),
                           cull.task.workgroups_split % (1U << task_split_shift) + cull.spare, 1,
                           cull.depth_view},
                          constants, bindings_);
    }
}

void PhasePlanner::plan_lists(const Buffer* report) {
    dispatch({Shader::write_words, 0, plain_width},
             divide_up(std::uint64_t{constants_.leaf_count} * group_size, plain_width), wording_,
             constants_);

    const Program& program = list_program_;
    CullConstants constants = constants_;
    for (std::uint32_t view = 0; view < views_.size(); ++view) {
        if (lists_of(view) == 0) continue;
        const std::uint32_t words = works_[view].counters - works_[view].marks;
        constants.clearing_workgroups =
            std::max(constants.clearing_workgroups,
                     divide_up(words, summarised_words * program.width * lists_of(view)));
    }
    constants.report_vectors = report != nullptr ? constants.members / 4 : 0;
    bindings_[bind_report] = report != nullptr ? report->whole() : bindings_[bind_history];
    // With no list to write, one layer still makes the report.
    CountedLayers layers =
        listing_.count != 0 ? listing_ : CountedLayers{{.first_view_lists = 1}, 1};
    layers.block_count = listing_.count != 0 ? block_count_ : 0;
    dispatch(program,
             layers.block_count + constants.clearing_workgroups +
                 divide_up(constants.report_vectors, program.width),
             layers, constants);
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
        builder_.dispatch({programs_.sort(), constants.workgroups}, constants, bindings_);
        constants.run *= constants.ways;
        constants.ways = later_sort_ways;
        constants.source ^= 1;
    }
}

}  // namespace sightline::gpu
