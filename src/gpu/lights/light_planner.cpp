#include "gpu/lights/light_planner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gpu/lights/light_rows.hpp"
#include "support/errors.hpp"

namespace sightline::gpu {
namespace {

using clustering::SightlineLightGrid;

constexpr std::uint64_t word_bytes = sizeof(uint);
constexpr std::uint64_t header_words = sizeof(SightlineLightGrid) / word_bytes;
constexpr std::uint32_t least_list_width = 32;

using Contents = BufferPool::Contents;

/// What stays of one view from frame to frame.
struct ViewGrid {
    Buffer& grid;
    Buffer& tallies;
    bool tallies_valid = false;
    uint tally_set = 0;
    LightReport last_build;  ///< What the host knows of it. The next build fetches the rest.
    LightReport report;
};

/// A report on its way, which may wait for the next frame's barrier.
struct PendingTallies {
    std::uint64_t frame;
    std::uint32_t view;
    LightReport fetched;  ///< Whose tallies they are.
    BufferId buffer;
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
    constexpr std::uint32_t most_tiles = 512;  // That run at once.
    constexpr std::uint64_t most_pairs = 1U << 19;
    return pass.light_count <= max_direct_lights && pass.mask_count <= max_direct_masks &&
           pass.tiles <= most_tiles && std::uint64_t{pass.light_count} * pass.tiles <= most_pairs;
}

/// Threads for a tile. With few lights most have none to test, so it pays more that all the tiles
/// run at once.
std::uint32_t list_width(const LightConstants& pass, const DeviceLimits& limits) {
    constexpr std::uint32_t threads_at_once = 96 << 10;
    // A software driver stops a thread that loops for long.
    const std::uint32_t few_lights = limits.software ? 1024 : 8192;
    if (pass.light_count > few_lights) return light_workgroup;
    return std::clamp(std::bit_floor(threads_at_once / pass.tiles), least_list_width,
                      light_workgroup);
}

}  // namespace

class LightPlanner::State {
public:
    State(std::shared_ptr<const SceneData> scene, PlanBuilder& builder)
        : scene_(std::move(scene)),
          builder_(builder),
          pool_(builder.buffers()),
          table_(pool_.add(Memory::device, "lights")),
          uploads_(pool_.add(Memory::upload, "lights")),
          constants_(pool_.add(Memory::constants, "global lights")),
          report_(pool_.add(Memory::readback, "counts of lights")) {}

    Plan plan(const FrameView& source, const LightGridDesc& desc) {
        const clustering::GridSetup setup =
            clustering::set_up_grid(scene_->light_table.lights, source.view, source.setup, desc);
        while (source.index >= views.size()) {
            views.push_back({pool_.add(Memory::device, "lights, tiles and slices of this grid",
                                       BufferRole::light_grid),
                             pool_.add(Memory::device, "counts of lights")});
        }
        ViewGrid& view = views[source.index];
        read_reports(source.frame);
        try {
            // The frame's first plan waits for the readers of earlier frames' grids, but not of
            // this one's.
            const bool waits = view.last_build.frame == source.frame || !view.tallies_valid;
            builder_.begin(waits ? std::optional(Barrier::after_draws) : std::nullopt);
            plan_uploads();
            plan_grid(view, source, setup, desc);
            builder_.read_back(report_);
            // A barrier for the host is slow, so the report waits for the next frame's.
            return builder_.finish(source.reads_back ? Barrier::before_shaders
                                                     : Barrier::before_read_back);
        } catch (...) {
            forget_uploads();
            throw;
        }
    }

    void forget_uploads() noexcept {
        rows_.forget();
        for (ViewGrid& view : views) view.tallies_valid = false;
        std::erase_if(pending_, [&](const PendingTallies& own) { return own.frame == frame_; });
    }

    void discard_frame(std::uint64_t next_frame) noexcept {
        if (frame_ >= next_frame) forget_uploads();
    }

    std::vector<ViewGrid> views;

private:
    void read_reports(std::uint64_t frame) {
        frame_ = frame;
        const auto in_flight = std::ranges::find_if(pending_, [&](const PendingTallies& own) {
            return own.frame + pool_.frames_in_flight() >= frame;
        });
        for (const PendingTallies& done : std::span(pending_.begin(), in_flight)) {
            if (done.fetched.frame == 0) continue;
            std::array<uint, light_tally_count> tallies{};
            std::memcpy(tallies.data(), pool_.read(done.buffer), sizeof(tallies));
            LightReport& report = views[done.view].report = done.fetched;
            report.kept_lights = tallies[light_tally_kept];
            report.hidden_lights = tallies[light_tally_hidden];
            report.listed_ids = tallies[light_tally_ids];
            report.overflowed_tiles = tallies[light_tally_overflows];
        }
        pending_.erase(pending_.begin(), in_flight);
    }

    void dispatch(Program program, std::uint32_t workgroups, const LightConstants& constants) {
        builder_.dispatch({program, workgroups}, constants, bindings_);
    }

    void plan_uploads() {
        const LightTable& table = scene_->light_table;
        const std::size_t rows = std::max<std::size_t>(table.lights.size(), 1);
        if (pool_.reserve(table_, rows * sizeof(LightRow), Contents::dropped)) rows_.forget();
        bindings_[bind_light_rows] = table_.whole();

        const auto count = static_cast<uint>(rows_.catch_up(table));
        if (count == 0) return;
        std::byte* uploads = pool_.renew(uploads_, count * sizeof(LightUpload)).data();
        rows_.write_uploads(table, reinterpret_cast<LightUpload*>(uploads));
        bindings_[bind_light_uploads] = uploads_.whole();
        dispatch({Shader::upload_lights}, divide_up(count, light_workgroup),
                 {.light_count = count});
    }

    /// Returns their number.
    uint write_global_ids(uint* ids, std::uint32_t layers) const {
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
            pool_.reserve(view.grid, fixed_bytes + ids * word_bytes, Contents::dropped);
            return ids;
        }
        const std::uint64_t wanted = fixed_bytes + wanted_ids(grid, view.report) * word_bytes;
        try {
            pool_.reserve(view.grid, std::max(std::min(wanted, pool_.max_bytes()), fixed_bytes),
                          Contents::dropped);
        } catch (const Error& error) {
            // The lists that do not fit fall back to the masks.
            if (error.code() != ErrorCode::out_of_memory || view.grid.bytes() < fixed_bytes) throw;
        }
        return static_cast<uint>((view.grid.bytes() - fixed_bytes) / word_bytes);
    }

    void plan_grid(ViewGrid& view, const FrameView& source, const clustering::GridSetup& setup,
                   const LightGridDesc& desc) {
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
        std::byte* bytes =
            pool_.renew(constants_, sizeof(constants) + rows_.global_ids().size_bytes()).data();
        grid.global_count = write_global_ids(reinterpret_cast<uint*>(bytes + sizeof(constants)),
                                             setup.space.layers);
        const bool has_lists =
            desc.output == LightOutput::lists && light_count > rows_.global_ids().size();
        const uint first_id = lay_out(grid, light_count, has_lists);
        std::memcpy(bytes, &constants, sizeof(constants));

        const uint id_capacity = reserve_grid(view, grid, first_id, desc);
        pool_.reserve(view.tallies, word_bytes * light_tally_count * 2, Contents::dropped);
        pool_.renew(report_, word_bytes * light_tally_count, 1);
        const bool drops_hidden = desc.drop_hidden && source.pyramid.buffer != 0;
        bindings_[bind_light_view] = constants_.whole();
        bindings_[bind_light_grid] = view.grid.whole();
        bindings_[bind_light_tallies] = view.tallies.whole();
        bindings_[bind_light_report] = report_.whole();
        bindings_[bind_light_pyramid] = drops_hidden ? source.pyramid : table_.whole();

        if (!view.tallies_valid) {
            pool_.clear(view.tallies);
            view.last_build = {};
        }
        view.tallies_valid = true;
        view.tally_set ^= light_tally_count;
        pending_.push_back({source.frame, source.index, view.last_build, report_.id()});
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
                                  .max_tile_lights = builder_.limits().software ? 4096 : ~0U,
                                  .max_tile_ids = ~0U / tiles};
        const std::uint32_t mask_workgroups = pass.mask_vectors + 1;
        if (has_lists && !drops_hidden && suits_one_dispatch(pass)) {
            dispatch({Shader::mask_and_list_lights}, tiles + mask_workgroups, pass);
        } else {
            dispatch({Shader::mask_lights, drops_hidden ? with_hidden_lights : 0}, mask_workgroups,
                     pass);
            const std::uint32_t width = list_width(pass, builder_.limits());
            if (has_lists) dispatch({.shader = Shader::list_lights, .width = width}, tiles, pass);
        }
    }

    std::shared_ptr<const SceneData> scene_;
    PlanBuilder& builder_;
    BufferPool& pool_;
    Buffer& table_;
    Buffer& uploads_;
    Buffer& constants_;
    Buffer& report_;
    Bindings bindings_{};

    std::uint64_t frame_ = 0;
    LightRows rows_;
    std::vector<PendingTallies> pending_;  // Oldest first.
};

LightPlanner::LightPlanner(std::shared_ptr<const SceneData> scene, PlanBuilder& builder)
    : state_(std::make_unique<State>(std::move(scene), builder)) {}

LightPlanner::~LightPlanner() = default;

std::vector<Program> LightPlanner::all_programs() {
    std::vector<Program> programs{{Shader::upload_lights},
                                  {Shader::mask_and_list_lights},
                                  {Shader::mask_lights},
                                  {Shader::mask_lights, with_hidden_lights}};
    for (std::uint32_t width = least_list_width; width <= light_workgroup; width *= 2) {
        programs.push_back({.shader = Shader::list_lights, .width = width});
    }
    return programs;
}

Plan LightPlanner::plan(const FrameView& source, const LightGridDesc& desc) {
    return state_->plan(source, desc);
}

void LightPlanner::forget_uploads() noexcept {
    state_->forget_uploads();
}

void LightPlanner::discard_frame(std::uint64_t next_frame) noexcept {
    state_->discard_frame(next_frame);
}

BufferId LightPlanner::buffer(std::uint32_t view) const noexcept {
    return view < state_->views.size() ? state_->views[view].grid.id() : 0;
}

LightReport LightPlanner::report(std::uint32_t view) const noexcept {
    return view < state_->views.size() ? state_->views[view].report : LightReport{};
}

}  // namespace sightline::gpu
