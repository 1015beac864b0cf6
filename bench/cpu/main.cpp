// Measures the CPU culler on the sample scenes. docs/performance-cpu.md explains the tables.

#include <cmath>
#include <cstdio>
#include <exception>
#include <string_view>

#include "loader/load_model.hpp"
#include "loader/tile.hpp"
#include "measure.hpp"

namespace sightline::bench {
namespace {

constexpr bool has_peer = SIGHTLINE_HAS_PEER;

constexpr const char* usage =
    "usage: sightline_occlusion_bench SCENES_FOLDER TABLE [PART_OF_PATH_NAME [REPEATS]]\n"
    "  TABLE is paths, fast, sideways, pausing, moving, multisampled, threads, tiled or prepare\n";

struct Settings {
    std::filesystem::path folder;
    std::string_view table;
    std::vector<PathEntry> paths;
    int repeats = 3;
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
    if (settings.table == "sideways") return read_sideways_walk(settings.folder, path);
    if (settings.table == "pausing") return read_pausing_walk(settings.folder, path);
    Walk walk = read_walk(settings.folder, path, settings.table == "fast" ? 5 : 1);
    walk.moves_instances = settings.table == "moving";
    if (walk.moves_instances) walk.truths.clear();
    if (settings.table == "multisampled") {
        for (View& view : walk.views) view.samples = 4;
    }
    return walk;
}

/// Returns whether no id of a truth was lost.
bool compare(const Settings& settings) {
    std::vector<const char*> headings{"ms", "Kept", "Worst frame", "Back-off ms", "Back-off kept"};
    if (has_peer) {
        headings.insert(headings.end(), {"Peer ms", "Peer kept", "Speed-up", "With back-off"});
    }
    Table table(headings);
    std::size_t lost = 0;
    for (const PathEntry& path : settings.paths) {
        tools::Stage stage(load(settings, path));
        stage.commit();
        const Walk walk = choose_walk(settings, path);
        std::vector makers{ours(stage, {.back_off = false}), ours(stage, {})};
        if constexpr (has_peer) makers.emplace_back([&] { return make_peer(stage.model()); });
        const std::vector<Measurement> runs = measure(stage, walk, makers, settings.repeats);
        const auto kept = [&](const Measurement& run) {
            return walk.truths.empty() ? run.mean_triangles() / 1000 : run.floor_ratio;
        };
        std::vector figures{runs[0].mean_ms(), kept(runs[0]), runs[0].worst_frame(),
                            runs[1].mean_ms(), kept(runs[1])};
        if (has_peer) {
            const double peer_ms = runs[2].mean_ms();
            figures.insert(figures.end(), {peer_ms, kept(runs[2]), peer_ms / runs[0].mean_ms(),
                                           peer_ms / runs[1].mean_ms()});
        }
        table.add(path.name, figures);
        lost += runs[0].lost + runs[1].lost;
    }
    table.finish();
    if (settings.table != "sideways" && settings.table != "moving") {
        std::printf("\nIds of the truth lost: %zu\n", lost);
    }
    return lost == 0;
}

/// Returns whether each frame kept the same on every number of threads.
bool scale_threads(const Settings& settings) {
    Table table({"1 thread, ms", "Speed-up on 2", "On 4", "On 8"});
    bool same = true;
    for (const PathEntry& path : settings.paths) {
        tools::Stage stage(load(settings, path));
        stage.commit();
        std::vector<ContenderMaker> makers;
        for (const std::uint32_t threads : {1U, 2U, 4U, 8U}) {
            makers.push_back(ours(stage, {.back_off = false, .threads = threads}));
        }
        const std::vector<Measurement> runs =
            measure(stage, choose_walk(settings, path), makers, settings.repeats, Clock::wall);
        std::vector figures{runs[0].mean_ms()};
        for (std::size_t run = 1; run < runs.size(); ++run) {
            figures.push_back(runs[0].mean_ms() / runs[run].mean_ms());
            same &= runs[run].frame_triangles == runs[0].frame_triangles;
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
                                   {ours(stage, {.back_off = false})}, settings.repeats)[0]);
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

int run(std::span<char*> arguments) {
    if (arguments.size() < 3) return std::fputs(usage, stderr), 2;
    Settings settings{.folder = arguments[1], .table = arguments[2]};
    const std::string part = arguments.size() > 3 ? arguments[3] : "";
    if (arguments.size() > 4) settings.repeats = std::max(1, std::stoi(arguments[4]));
    for (const PathEntry& path : read_paths(settings.folder)) {
        if (path.name.find(part) != std::string::npos) settings.paths.push_back(path);
    }

    const std::string_view table = settings.table;
    for (const char* walk : {"paths", "fast", "sideways", "pausing", "moving", "multisampled"}) {
        if (table == walk) return compare(settings) ? 0 : 1;
    }
    if (table == "threads") return scale_threads(settings) ? 0 : 1;
    if (table == "tiled") {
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
