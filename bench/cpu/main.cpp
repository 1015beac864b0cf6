// Measures the CPU culler on the sample scenes. docs/performance.md explains the tables.

#include <hwy/targets.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "loader/load_model.hpp"
#include "loader/tile.hpp"
#include "measure.hpp"

namespace sightline::bench {
namespace {

constexpr bool has_peer = SIGHTLINE_HAS_PEER;

constexpr const char* usage =
    "usage: sightline_occlusion_bench SCENES_FOLDER TABLE [PART_OF_NAME [REPEATS [DRAW_NS]]]\n"
    "  TABLE is paths, fast, sideways, behind, pausing, moving, multisampled, unstated,\n"
    "  defaults, back-off, threads, tiled or prepare.\n"
    "  SIGHTLINE_SIMD=AVX2 limits the SIMD target. SIGHTLINE_NO_PEER=1 leaves out the peer.\n";

struct Settings {
    std::filesystem::path folder;
    std::string_view table;
    std::vector<PathEntry> paths;
    int repeats = 3;
    bool with_peer = has_peer;
    CpuOptions options{.back_off = false, .depth_bits = 32, .subpixel_bits = 8};
};

/// Prints rows of figures in Markdown, and then their geometric means.
class Table {
public:
    explicit Table(const std::vector<const char*>& headings) : log_sums_(headings.size()) {
        std::printf("| Path |");
        for (const char* heading : headings) std::printf(" %s |", heading);
        std::printf("\n|---|");
        for (std::size_t column = 0; column < headings.size(); ++column) std::printf("--:|");
        std::printf("\n");
    }

    void add(const std::string& name, const std::vector<double>& figures) {
        print(name, figures);
        for (std::size_t column = 0; column < figures.size(); ++column) {
            log_sums_[column] += std::log(figures[column]);
        }
        ++rows_;
    }

    void finish() {
        for (double& sum : log_sums_) sum = std::exp(sum / rows_);
        if (rows_ > 1) print("Geometric mean", log_sums_);
    }

private:
    static void print(const std::string& name, const std::vector<double>& figures) {
        std::printf("| %-22s |", name.c_str());
        for (const double figure : figures) std::printf(" %6.*f |", figure < 1 ? 3 : 2, figure);
        std::printf("\n");
        std::fflush(stdout);
    }

    std::vector<double> log_sums_;
    int rows_ = 0;
};

tools::Model load(const Settings& settings, const PathEntry& path) {
    return tools::load_model(settings.folder / (path.scene + ".glb"));
}

ContenderMaker ours(const tools::Stage& stage, const CpuOptions& options) {
    return [&stage, options] { return make_ours(stage.scene(), options); };
}

Walk choose_walk(const Settings& settings, const PathEntry& path) {
    if (settings.table == "sideways") return read_turned_walk(settings.folder, path, 0.25, 0.5);
    if (settings.table == "behind") return read_turned_walk(settings.folder, path, 0.56, 0.25);
    if (settings.table == "pausing") return read_pausing_walk(settings.folder, path);
    Walk walk = read_walk(settings.folder, path, settings.table == "fast" ? 5 : 1);
    walk.moves_instances = settings.table == "moving";
    if (walk.moves_instances) walk.truths.clear();
    if (settings.table == "multisampled") {
        for (View& view : walk.views) view.samples = 4;
    }
    if (settings.table == "unstated" || settings.table == "defaults") {
        for (View& view : walk.views) {
            view = {.view = view.view,
                    .projection = view.projection,
                    .viewport = view.viewport,
                    .origin = view.origin};
        }
    }
    return walk;
}

/// Returns whether no id of a truth was lost.
bool compare(const Settings& settings) {
    std::vector<const char*> headings{"ms", "Instances", "Triangles", "Worst frame"};
    if (settings.with_peer) {
        headings.insert(headings.end(),
                        {"Peer ms", "Peer instances", "Peer triangles", "Speed-up"});
    }
    Table table(headings);
    std::size_t lost = 0;
    for (const PathEntry& path : settings.paths) {
        tools::Stage stage(load(settings, path));
        Walk walk = choose_walk(settings, path);
        if (walk.truths.empty()) add_floors(stage, walk);
        std::vector makers{ours(stage, settings.options)};
        if constexpr (has_peer) {
            if (settings.with_peer) makers.emplace_back([&] { return make_peer(stage.model()); });
        }
        const std::vector<Measurement> runs = measure(stage, walk, makers, settings.repeats);
        const Measurement& own = runs.front();
        std::vector figures{own.mean_ms(), own.over_floor.instances, own.over_floor.triangles,
                            own.worst_frame()};
        if (settings.with_peer) {
            const Measurement& peer = runs.back();
            figures.insert(figures.end(),
                           {peer.mean_ms(), peer.over_floor.instances, peer.over_floor.triangles,
                            peer.mean_ms() / own.mean_ms()});
        }
        table.add(path.name, figures);
        lost += own.lost;
    }
    table.finish();
    if (settings.table != "sideways" && settings.table != "behind" && settings.table != "moving") {
        std::printf("\nIds of the truth lost: %zu\n", lost);
    }
    return lost == 0;
}

/// Culling plus drawing, at the stated costs.
void weigh_back_off(const Settings& settings) {
    Table table({"Always, ms", "Never, ms", "Back-off, ms", "Over the better"});
    for (const PathEntry& path : settings.paths) {
        tools::Stage stage(load(settings, path));
        Walk walk = choose_walk(settings, path);
        CpuOptions backing_off = settings.options;
        backing_off.back_off = true;
        const std::vector<Measurement> runs =
            measure(stage, walk, {ours(stage, settings.options), ours(stage, backing_off)},
                    settings.repeats);
        for (View& view : walk.views) view.occlusion = false;
        const DrawCosts& costs = settings.options.costs;
        const double never =
            measure(stage, walk, {ours(stage, settings.options)}, settings.repeats)[0].mean_ms(
                costs);
        const double always = runs[0].mean_ms(costs);
        const double chosen = runs[1].mean_ms(costs);
        table.add(path.name, {always, never, chosen, chosen / std::min(always, never)});
    }
    table.finish();
}

/// Returns whether the same was kept on every number of threads.
bool scale_threads(const Settings& settings) {
    Table table({"1 thread, ms", "Speed-up on 2", "On 4", "On 8"});
    bool same = true;
    for (const PathEntry& path : settings.paths) {
        tools::Stage stage(load(settings, path));
        stage.commit();
        std::vector<ContenderMaker> makers;
        for (const std::uint32_t threads : {1U, 2U, 4U, 8U}) {
            CpuOptions options = settings.options;
            options.threads = threads;
            makers.push_back(ours(stage, options));
        }
        const std::vector<Measurement> runs =
            measure(stage, choose_walk(settings, path), makers, settings.repeats, Clock::wall);
        std::vector figures{runs[0].mean_ms()};
        for (std::size_t run = 1; run < runs.size(); ++run) {
            figures.push_back(runs[0].mean_ms() / runs[run].mean_ms());
            same &= runs[run].kept == runs[0].kept;
        }
        table.add(path.name, figures);
    }
    table.finish();
    return same;
}

void scale_scene(const Settings& settings) {
    Table table({"ms", "Tiled 10x1x10, ms", "Ratio", "Its first frame, ms", "Ratio without it"});
    for (const PathEntry& path : settings.paths) {
        std::vector<Measurement> runs;
        for (const std::uint32_t side : {1U, 10U}) {
            tools::Model model = load(settings, path);
            tools::tile(model, {side, 1, side});
            tools::Stage stage(std::move(model));
            stage.commit();
            runs.push_back(measure(stage, choose_walk(settings, path),
                                   {ours(stage, settings.options)}, settings.repeats)[0]);
        }
        const auto after_first = [](const Measurement& run) {
            return run.mean_ms() - run.frame_ms[0] / static_cast<double>(run.frame_ms.size());
        };
        table.add(path.name,
                  {runs[0].mean_ms(), runs[1].mean_ms(), runs[1].mean_ms() / runs[0].mean_ms(),
                   runs[1].frame_ms[0], after_first(runs[1]) / after_first(runs[0])});
    }
    table.finish();
}

void time_preparation(const Settings& settings) {
    Table table({"Reading the file, ms", "Building the scene, ms", "Preparing occluders, ms"});
    for (const PathEntry& path : settings.paths) {
        std::vector<double> least(3, HUGE_VAL);
        for (int repeat = 0; repeat < settings.repeats; ++repeat) {
            double last = now_ms(Clock::thread);
            const auto lap = [&](double& best) {
                const double now = now_ms(Clock::thread);
                best = std::min(best, now - last);
                last = now;
            };
            tools::Model model = load(settings, path);
            lap(least[0]);
            tools::Stage stage(std::move(model));
            stage.commit();
            lap(least[1]);
            const auto culler = make_ours(stage.scene(), {});
            lap(least[2]);
        }
        table.add(path.name, least);
    }
    table.finish();
}

/// To one of Highway's targets, such as AVX2.
void limit_simd(std::string_view name) {
    for (std::int64_t targets = hwy::SupportedTargets(); targets != 0; targets &= targets - 1) {
        const std::int64_t target = targets & -targets;
        if (name == hwy::TargetName(target)) return hwy::SetSupportedTargetsForTest(targets);
    }
    throw std::runtime_error("this machine has no SIMD target of that name");
}

int run(std::span<char*> arguments) {
    if (arguments.size() < 3) return std::fputs(usage, stderr), 2;
    Settings settings{.folder = arguments[1], .table = arguments[2]};
    const std::string part = arguments.size() > 3 ? arguments[3] : "";
    if (arguments.size() > 4) settings.repeats = std::max(1, std::stoi(arguments[4]));
    if (settings.table == "defaults") settings.options = {};
    if (arguments.size() > 5) settings.options.costs.draw_ns = std::stof(arguments[5]);
    if (settings.table == "unstated")
        settings.options.depth_bits = settings.options.subpixel_bits = 0;
    settings.with_peer = has_peer && std::getenv("SIGHTLINE_NO_PEER") == nullptr;
    if (const char* limit = std::getenv("SIGHTLINE_SIMD")) limit_simd(limit);
    for (const PathEntry& path : read_paths(settings.folder)) {
        if (path.name.find(part) != std::string::npos) settings.paths.push_back(path);
    }

    const std::string_view table = settings.table;
    for (const char* walk : {"paths", "fast", "sideways", "behind", "pausing", "moving",
                             "multisampled", "unstated", "defaults"}) {
        if (table == walk) return compare(settings) ? 0 : 1;
    }
    if (table == "threads") return scale_threads(settings) ? 0 : 1;
    if (table == "back-off") {
        weigh_back_off(settings);
    } else if (table == "tiled") {
        scale_scene(settings);
    } else if (table == "prepare") {
        time_preparation(settings);
    } else {
        return std::fputs(usage, stderr), 2;
    }
    return 0;
}

}  // namespace
}  // namespace sightline::bench

int main(int count, char** arguments) {
    try {
        return sightline::bench::run({arguments, static_cast<std::size_t>(count)});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
