#include "gpu/lights/light_planner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gpu/lights/light_rows.hpp"
#include "gpu/planner.hpp"
#include "support/errors.hpp"

namespace sightline::gpu {
namespace {

using clustering::SightlineLightGrid;

constexpr std::uint64_t word_bytes = sizeof(uint);
constexpr std::uint64_t header_words = sizeof(SightlineLightGrid) / word_bytes;

struct Buffer {
    BufferId id = 0;
    std::uint64_t bytes = 0;
};

/// What stays of one view from frame to frame.
struct ViewGrid {
    Buffer grid;
    Buffer tallies;
    bool tallies_valid = false;
    uint tally_set = 0;
    LightReport last_build;  ///< What the host knows of it. The next build fetches the rest.
    LightReport report;
};

/// The mapped buffers of one build, which are the device's until the next frame has finished.
struct Build {
    std::uint64_t frame = 0;  ///< 0 once they are free.
    std::uint32_t view = 0;
    LightReport fetched;  ///< Whose tallies arrive in `report`.
    Buffer constants;
    Buffer uploads;
    Buffer report;
};

/// Places the parts of the grid in its buffer, and returns the word where the ids start.
uint lay_out(SightlineLightGrid& grid, std::size_t lights, bool has_lists) {
    grid.mask_words = std::max(divide_up(lights, light_workgroup), 1U) * 4;
    grid.first_global = (grid.columns + grid.rows + grid.slices) * grid.mask_words;
    grid.first_cluster = grid.first_global + grid.global_count;
    grid.has_lists = has_lists ? 1 : 0;
    return grid.first_cluster + (has_lists ? grid.columns * grid.rows * grid.slices * 2 : 0);
}

/// Room for the lists: a guess at first, and then a quarter more than they were seen to need.
std::uint64_t wanted_ids(const SightlineLightGrid& grid, const LightReport& report) {
    constexpr std::uint64_t most = 1U << 26;
    const std::uint64_t clusters = std::uint64_t{grid.columns} * grid.rows * grid.slices;
    const std::uint64_t guess = clusters * 8 + std::uint64_t{grid.mask_words} * 32 * 16;
    return std::min(std::max(guess, std::uint64_t{report.listed_ids} * 5 / 4), most);
}

/// Whether every tile can look at every light in less time than a dispatch takes to start.
bool suits_one_dispatch(const LightConstants& pass) {
    constexpr std::uint64_t most_pairs = 1U << 19;
    return pass.light_count <= max_direct_lights && pass.mask_count <= max_direct_masks &&
           std::uint64_t{pass.light_count} * pass.tiles <= most_pairs;
}

}  // namespace

class LightPlanner::State {
public:
    State(std::shared_ptr<const SceneData> scene, const DeviceLimits& limits,
          std::uint32_t frames_in_flight, BufferStore& store)
        : scene_(std::move(scene)),
          limits_(limits),
          max_bytes_(std::min<std::uint64_t>(limits.max_buffer_bytes, 0xFFFFFF00) / 16 * 16),
          frames_in_flight_(frames_in_flight),
          store_(store) {}

    const PassPlan& plan(const Planner& planner, std::uint32_t view, const LightGridDesc& desc) {
        const FrameView source = planner.frame_view(view);
        const clustering::GridSetup setup =
            clustering::set_up_grid(scene_->light_table.lights, source.view, source.setup, desc);
        if (view >= views.size()) views.resize(view + 1);
        read_reports(source.frame);
        try {
            Build& build = free_build();
            plan_.steps.clear();
            plan_.bindings = {};
            plan_uploads(build, source.frame);
            plan_grid(build, views[view], source, setup, desc);
            // A barrier for the host is slow, so the report waits for the next frame's, if it has
            // one.
            plan_.steps.emplace_back(planner.reports_each_frame() ? Barrier::lights_ready
                                                                  : Barrier::end_frame);
            build.frame = source.frame;
            build.view = view;
        } catch (...) {
            forget_uploads();
            throw;
        }
        return plan_;
    }

    void forget_uploads() noexcept {
        rows_.forget();
        for (ViewGrid& view : views) view.tallies_valid = false;
        for (Build& build : builds_) {
            if (build.frame == frame_) build.fetched = {};
        }
    }

    void discard_frame(std::uint64_t next_frame) noexcept {
        if (frame_ < next_frame) return;
        forget_uploads();
        for (Build& build : builds_) {
            if (build.frame >= next_frame) build.frame = 0;
        }
    }

    std::vector<ViewGrid> views;

private:
    void read_reports(std::uint64_t frame) {
        frame_ = frame;
        for (Build& build : builds_) {
            if (build.frame == 0 || build.frame + frames_in_flight_ >= frame) continue;
            build.frame = 0;
            LightReport& report = views[build.view].report;
            if (build.fetched.frame == 0 || build.fetched.frame < report.frame) continue;
            std::array<uint, light_tally_count> tallies{};
            std::memcpy(tallies.data(), store_.mapped(build.report.id), sizeof(tallies));
            report = build.fetched;
            report.kept_lights = tallies[light_tally_kept];
            report.hidden_lights = tallies[light_tally_hidden];
            report.listed_ids = tallies[light_tally_ids];
            report.overflowed_tiles = tallies[light_tally_overflows];
        }
    }

    Build& free_build() {
        const auto found = std::ranges::find(builds_, std::uint64_t{0}, &Build::frame);
        return found != builds_.end() ? *found : builds_.emplace_back();
    }

    /// Returns whether it had to grow, which drops its contents.
    bool reserve(Buffer& buffer, std::uint64_t bytes, Memory memory) {
        if (bytes <= buffer.bytes) return false;
        if (bytes > max_bytes_) {
            throw make_error(ErrorCode::limit,
                             "the lights need a buffer of %llu MiB, past this device's limit of "
                             "%llu MiB: use fewer lights, tiles or slices",
                             static_cast<unsigned long long>(bytes >> 20) + 1,
                             static_cast<unsigned long long>(max_bytes_ >> 20));
        }
        bytes = std::min((std::max(bytes, buffer.bytes * 5 / 4) + 15) / 16 * 16, max_bytes_);
        const Buffer grown{store_.create(bytes, memory), bytes};
        release(buffer);
        buffer = grown;
        return true;
    }

    void release(Buffer& buffer) noexcept {
        if (buffer.id != 0) store_.retire(buffer.id);
        buffer = {};
    }

    void dispatch(Program program, std::uint32_t workgroups, const LightConstants& constants) {
        const std::uint32_t rows = divide_up(workgroups, limits_.max_workgroups);
        Dispatch step{.program = program, .workgroups = {divide_up(workgroups, rows), rows, 1}};
        std::memcpy(step.constants.data(), &constants, sizeof(constants));
        if (!plan_.steps.empty() && !std::holds_alternative<Barrier>(plan_.steps.back())) {
            plan_.steps.emplace_back(Barrier::dispatches);
        }
        plan_.steps.emplace_back(step);
    }

    void plan_uploads(Build& build, std::uint64_t frame) {
        constexpr std::uint64_t frames_to_keep_staging = 64;
        const LightTable& table = scene_->light_table;
        const std::size_t rows = std::max<std::size_t>(table.lights.size(), 1);
        if (reserve(table_, rows * sizeof(LightRow), Memory::device)) rows_.forget();
        plan_.bindings[bind_light_rows] = table_.id;

        const auto count = static_cast<uint>(rows_.catch_up(table));
        if (count == 0) {
            if (last_upload_ + frames_to_keep_staging < frame) release(build.uploads);
            return;
        }
        last_upload_ = frame;
        reserve(build.uploads, count * sizeof(LightUpload), Memory::upload);
        rows_.write_uploads(table, reinterpret_cast<LightUpload*>(store_.mapped(build.uploads.id)));
        plan_.bindings[bind_light_uploads] = build.uploads.id;
        dispatch({Shader::upload_lights}, divide_up(count, light_workgroup),
                 {.light_count = count});
    }

    /// Writes the ids after the view's constants, and returns their number.
    uint write_global_ids(Build& build, std::uint32_t layers) {
        reserve(build.constants, sizeof(LightView) + (rows_.global_ids().size() + 1) * word_bytes,
                Memory::constants);
        auto* ids = reinterpret_cast<uint*>(store_.mapped(build.constants.id) + sizeof(LightView));
        uint count = 0;
        for (const std::uint32_t id : rows_.global_ids()) {
            if ((scene_->light_table.lights[id].layers & layers) != 0) ids[count++] = id;
        }
        return count;
    }

    /// Sizes the view's buffer, and returns how many ids it has room for.
    uint reserve_grid(ViewGrid& view, const SightlineLightGrid& grid, uint first_id,
                      const LightGridDesc& desc) {
        const std::uint64_t fixed_bytes = (header_words + first_id) * word_bytes;
        if (grid.has_lists == 0 || desc.list_capacity != 0) {
            const uint ids = grid.has_lists != 0 ? desc.list_capacity : 0;
            reserve(view.grid, fixed_bytes + ids * word_bytes, Memory::device);
            return ids;
        }
        const std::uint64_t wanted = fixed_bytes + wanted_ids(grid, view.report) * word_bytes;
        try {
            reserve(view.grid, std::max(std::min(wanted, max_bytes_), fixed_bytes), Memory::device);
        } catch (const Error& error) {
            // The lists that do not fit fall back to the masks.
            if (error.code() != ErrorCode::out_of_memory || view.grid.bytes < fixed_bytes) throw;
        }
        return static_cast<uint>((view.grid.bytes - fixed_bytes) / word_bytes);
    }

    void plan_grid(Build& build, ViewGrid& view, const FrameView& source,
                   const clustering::GridSetup& setup, const LightGridDesc& desc) {
        const auto light_count = static_cast<uint>(scene_->light_table.lights.size());
        LightView constants{.space = setup.space,
                            .nearness = setup.nearness,
                            .size = {source.view.viewport.width, source.view.viewport.height},
                            .first_cell = source.first_cell,
                            .plane_count = setup.plane_count,
                            .tile_size = static_cast<float>(setup.tile_pixels),
                            .depth_tolerance = source.view.depth_tolerance,
                            .tile_parts = static_cast<float>(std::bit_ceil(setup.tile_pixels / 4))};
        static_assert(sizeof(constants.planes) == sizeof(setup.planes));
        std::ranges::copy(setup.planes, constants.planes);
        SightlineLightGrid& grid = constants.space.grid;
        grid.global_count = write_global_ids(build, setup.space.layers);
        const bool has_lists =
            desc.output == LightOutput::lists && light_count > rows_.global_ids().size();
        const uint first_id = lay_out(grid, light_count, has_lists);
        std::memcpy(store_.mapped(build.constants.id), &constants, sizeof(constants));

        const uint id_capacity = reserve_grid(view, grid, first_id, desc);
        reserve(view.tallies, word_bytes * light_tally_count * 2, Memory::device);
        reserve(build.report, word_bytes * light_tally_count, Memory::readback);
        const bool drops_hidden = desc.drop_hidden && source.pyramid != 0;
        plan_.bindings[bind_light_view] = build.constants.id;
        plan_.bindings[bind_light_grid] = view.grid.id;
        plan_.bindings[bind_light_masks] = view.grid.id;
        plan_.bindings[bind_light_tallies] = view.tallies.id;
        plan_.bindings[bind_light_report] = build.report.id;
        plan_.bindings[bind_light_pyramid] = drops_hidden ? source.pyramid : table_.id;

        // The early phase has waited for the readers of earlier frames' grids, but not of this
        // one's.
        if (view.last_build.frame == source.frame || !view.tallies_valid) {
            plan_.steps.emplace_back(Barrier::begin_frame);
        }
        if (!view.tallies_valid) {
            plan_.steps.emplace_back(Clear{view.tallies.id});
            plan_.steps.emplace_back(Barrier::transfers);
            view.last_build = {};
        }
        view.tallies_valid = true;
        view.tally_set ^= light_tally_count;
        build.fetched = view.last_build;
        view.last_build = {.frame = source.frame,
                           .global_lights = grid.global_count,
                           .list_capacity = id_capacity};

        const uint tiles = grid.columns * grid.rows;
        // Software drivers stop a shader that loops for long, and the tally of ids must not wrap.
        const LightConstants pass{.light_count = light_count,
                                  .tiles = tiles,
                                  .tallies = view.tally_set,
                                  .mask_count = grid.columns + grid.rows + grid.slices,
                                  .mask_vectors = grid.mask_words / 4,
                                  .columns = grid.columns,
                                  .slices = grid.slices,
                                  .first_id = first_id,
                                  .id_capacity = id_capacity,
                                  .max_tile_lights = limits_.software ? 4096 : ~0U,
                                  .max_tile_ids = ~0U / tiles};
        const std::uint32_t mask_workgroups = pass.mask_vectors + 1;
        if (has_lists && !drops_hidden && suits_one_dispatch(pass)) {
            dispatch({Shader::mask_and_list_lights}, tiles + mask_workgroups, pass);
        } else {
            dispatch({Shader::mask_lights, drops_hidden ? with_hidden_lights : 0}, mask_workgroups,
                     pass);
            if (has_lists) dispatch({Shader::list_lights}, tiles, pass);
        }
    }

    std::shared_ptr<const SceneData> scene_;
    DeviceLimits limits_;
    std::uint64_t max_bytes_;
    std::uint32_t frames_in_flight_;
    BufferStore& store_;

    std::uint64_t frame_ = 0;
    std::uint64_t last_upload_ = 0;
    LightRows rows_;
    Buffer table_;
    std::vector<Build> builds_;
    PassPlan plan_;
};

LightPlanner::LightPlanner(std::shared_ptr<const SceneData> scene, const DeviceLimits& limits,
                           std::uint32_t frames_in_flight, BufferStore& store)
    : state_(std::make_unique<State>(std::move(scene), limits, frames_in_flight, store)) {}

LightPlanner::~LightPlanner() = default;

const PassPlan& LightPlanner::plan(const Planner& planner, std::uint32_t view,
                                   const LightGridDesc& desc) {
    return state_->plan(planner, view, desc);
}

void LightPlanner::forget_uploads() noexcept {
    state_->forget_uploads();
}

void LightPlanner::discard_frame(std::uint64_t next_frame) noexcept {
    state_->discard_frame(next_frame);
}

BufferId LightPlanner::buffer(std::uint32_t view) const noexcept {
    return view < state_->views.size() ? state_->views[view].grid.id : 0;
}

LightReport LightPlanner::report(std::uint32_t view) const noexcept {
    return view < state_->views.size() ? state_->views[view].report : LightReport{};
}

}  // namespace sightline::gpu
