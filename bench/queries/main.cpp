// Times whole frames with occlusion queries beside the other methods, on OpenGL.
//
//   sightline_bench_queries TABLE WORKLOAD... [NAME=VALUE...]
//
// TABLE is methods, boxes, hierarchy, or cost (which takes no workload). A WORKLOAD is
// FILE:XxYxZ:GAP:ELEVATION to orbit a grid of a file's first mesh (or of `cubes`), or
// FILE:PATH.csv[:NEAR:FAR[:XxYxZ]] to walk a file, tiled or not. The settings are width, height,
// frames (the most of a path), the three costs of QueryOptions, and only (how the names of the
// wanted variants start, with commas between).

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "grid.hpp"
#include "loader/camera_path.hpp"
#include "loader/load_model.hpp"
#include "loader/shapes.hpp"
#include "loader/tile.hpp"
#include "query_cost.hpp"
#include "renderer/camera.hpp"
#include "renderer/draw_batches.hpp"
#include "renderer/host_culler.hpp"
#include "renderer/renderer.hpp"
#include "renderer/stopwatch.hpp"
#include "sightline/fitting.hpp"

namespace sightline::bench {
namespace {

using namespace tools;

/// They fill the history and raise the GPU's clocks.
constexpr std::size_t warm_up_frames = 20;

/// A method without a history is timed on one frame in so many.
constexpr std::size_t sparse_stride = 7;

struct Workload {
    std::string name;
    Model model;
    std::vector<View> views;
};

/// Means of a frame.
struct Measured {
    double milliseconds = 0;
    double queries = 0;
    double waits = 0;
    double triangles = 0;
};

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> fields;
    std::istringstream stream(text);
    for (std::string field; std::getline(stream, field, separator);) fields.push_back(field);
    return fields;
}

template <typename Count>
std::array<Count, 3> counts_of(const std::string& text) {
    const std::vector<std::string> fields = split(text, 'x');
    const auto count = [&](std::size_t axis) {
        return static_cast<Count>(std::clamp(std::stoi(fields.at(axis)), 1, 1024));
    };
    return {count(0), count(1), count(2)};
}

/// Wall time, with the host's work and its stalls, and two frames in flight.
Measured measure(Renderer& renderer, std::size_t frames, bool has_history,
                 const std::function<void(std::size_t frame)>& submit) {
    Measured sum;
    const auto collect_down_to = [&](std::uint32_t in_flight) {
        while (renderer.frames_in_flight() > in_flight) {
            const Frame frame = renderer.collect();
            const QueryCounters counters = frame.counters.queries.value_or(QueryCounters{});
            sum.queries += counters.queries;
            sum.waits += counters.waits;
            sum.triangles += static_cast<double>(frame.lists.triangles);
        }
    };
    // Backwards, so that it ends where the path begins.
    for (std::size_t left = has_history ? std::min(warm_up_frames, frames) : 2; left-- > 0;) {
        submit(has_history ? left : 0);
        collect_down_to(1);
    }
    collect_down_to(0);

    sum = {};
    double count = 0;
    const Stopwatch stopwatch;
    for (std::size_t frame = 0; frame < frames; frame += has_history ? 1 : sparse_stride) {
        submit(frame);
        collect_down_to(1);
        ++count;
    }
    collect_down_to(0);
    return {stopwatch.milliseconds() / count, sum.queries / count, sum.waits / count,
            sum.triangles / count};
}

void print(const Workload& workload, const std::string& variant, const Measured& mean) {
    // The compute path keeps its lists on the device.
    const std::string triangles =
        mean.triangles > 0 ? std::to_string(std::llround(mean.triangles)) : "";
    std::printf("| %s | %s | %.3f | %.0f | %.1f | %s |\n", workload.name.c_str(), variant.c_str(),
                mean.milliseconds, mean.queries, mean.waits, triangles.c_str());
    std::fflush(stdout);
}

QueryOptions classic(std::uint32_t leaf_size) {
    return {.algorithm = QueryAlgorithm::classic, .leaf_size = leaf_size};
}

class Bench {
public:
    /// False if it is no setting.
    bool set(const std::string& argument) {
        const std::vector<std::string> fields = split(argument, '=');
        if (fields.size() != 2) return false;
        if (fields[0] == "only") {
            only_ = split(fields[1], ',');
            return true;
        }
        const std::map<std::string, std::uint32_t*> settings{
            {"width", &lens_.width},
            {"height", &lens_.height},
            {"frames", &most_frames_},
            {"query_cost", &options_.query_cost},
            {"wait_cost", &options_.wait_cost},
            {"instance_cost", &options_.instance_cost}};
        if (!settings.contains(fields[0])) throw std::invalid_argument("no setting " + fields[0]);
        *settings.at(fields[0]) = static_cast<std::uint32_t>(std::stoul(fields[1]));
        return true;
    }

    void report(const std::string& table, const std::vector<std::string>& workloads) {
        std::printf("%s, %ux%u\n", device_->name().c_str(), lens_.width, lens_.height);
        if (table == "cost") return report_query_costs(device_->is_software() ? 1 : 31);
        const std::map<std::string, void (Bench::*)(const Workload&)> tables{
            {"methods", &Bench::compare_methods},
            {"boxes", &Bench::compare_boxes},
            {"hierarchy", &Bench::compare_hierarchies}};
        if (!tables.contains(table)) throw std::invalid_argument("no table " + table);
        std::printf("| Workload | Variant | ms | Queries | Waits | Triangles |\n");
        std::printf("|---|---|--:|--:|--:|--:|\n");
        for (const std::string& text : workloads) (this->*tables.at(table))(load(text));
    }

private:
    [[nodiscard]] Workload load(const std::string& text) const {
        const std::vector<std::string> fields = split(text, ':');
        Workload workload{text};
        Lens lens = lens_;
        std::vector<Pose> poses;
        if (fields.size() == 4 && !fields[1].ends_with(".csv")) {
            workload.model = grid_of(
                fields[0] == "cubes" ? shapes::cube() : load_model(fields[0]).geometries.at(0),
                counts_of<int>(fields[1]), std::stod(fields[2]));
            poses = orbit_of(workload.model, std::stod(fields[3]));
        } else if (fields.size() == 2 || fields.size() == 4 || fields.size() == 5) {
            workload.name = std::filesystem::path(fields[1]).stem().string();
            workload.model = load_model(fields[0]);
            poses = read_camera_path(fields[1]);
            if (fields.size() > 2) {
                lens.near_distance = std::stod(fields[2]);
                lens.far_distance = std::stod(fields[3]);
            }
            if (fields.size() > 4) {
                tile(workload.model, counts_of<std::uint32_t>(fields[4]));
                workload.name += " " + fields[4];
            }
        } else {
            throw std::invalid_argument("no workload " + text);
        }
        poses.resize(std::clamp<std::size_t>(most_frames_, 1, poses.size()));
        for (const Pose& pose : poses) workload.views.push_back(make_view(pose, lens));
        return workload;
    }

    [[nodiscard]] bool is_wanted(const std::string& variant) const {
        const auto names_it = [&](const std::string& start) { return variant.starts_with(start); };
        return only_.empty() || std::ranges::any_of(only_, names_it);
    }

    void run(const Workload& workload, const std::string& variant, Stage& stage, Method method,
             const QueryOptions& options = {}) const {
        if (!is_wanted(variant)) return;
        Renderer renderer(*device_, stage,
                          {.method = method, .queries = options, .colour_in_both_phases = true});
        const bool has_history = method != Method::none && method != Method::frustum;
        print(workload, variant,
              measure(renderer, workload.views.size(), has_history, [&](std::size_t frame) {
                  renderer.submit(workload.views[frame], Picture::plain_ids, ReadBack::times);
              }));
    }

    /// Draws only the instances that show, and pays nothing to find them.
    void run_ideal(const Workload& workload, Stage& stage) const {
        if (!is_wanted("ideal")) return;
        Renderer renderer(*device_, stage, {.method = Method::frustum});
        std::vector<DrawnLists> lists(workload.views.size());
        for (std::size_t frame = 0; frame < lists.size(); frame += sparse_stride) {
            lists[frame] = list_instances(
                stage, renderer.draw(workload.views[frame]).picture.visible_ids(), {});
            sort_for_merging(stage, lists[frame]);
        }
        print(workload, "ideal", measure(renderer, lists.size(), false, [&](std::size_t frame) {
                  renderer.submit_lists(workload.views[frame], lists[frame], Picture::plain_ids,
                                        ReadBack::times);
              }));
    }

    void compare_methods(const Workload& workload) {
        Stage stage(workload.model);
        run(workload, "none", stage, Method::none);
        run(workload, "frustum", stage, Method::frustum);
        for (const std::uint32_t leaf_size : {1U, 8U}) {
            run(workload, "classic " + std::to_string(leaf_size), stage, Method::queries,
                classic(leaf_size));
        }
        run(workload, "improved", stage, Method::queries, options_);
        run(workload, "compute", stage, Method::opengl);
        run_ideal(workload, stage);
        if (!is_wanted("clusters")) return;
        Stage clustered(workload.model, {.max_unclustered_triangles = 1024});
        run(workload, "clusters", clustered, Method::opengl);
    }

    void compare_boxes(const Workload& workload) {
        Stage stage(workload.model);
        QueryOptions aligned = options_;
        aligned.oriented_boxes = false;
        run(workload, "aligned to the world", stage, Method::queries, aligned);
        run(workload, "aligned to the mesh", stage, Method::queries, options_);
        for (const auto& kind :
             {std::pair{BoxFit::covariance, "covariance"}, std::pair{BoxFit::minimum, "minimum"}}) {
            double fitting_ms = 0;
            const auto fit = [&](const Geometry& geometry) -> Bounds {
                const std::span<const Vec3> points = geometry.positions;
                if (points.empty()) return geometry.bounds;
                const Stopwatch stopwatch;
                const OrientedBox box = or_throw(
                    fit_oriented_box({{points[0].data(), 3 * points.size()}}, {.fit = kind.first}));
                fitting_ms += stopwatch.milliseconds();
                return box;
            };
            Stage fitted(workload.model, {.fit_bounds = fit});
            run(workload, kind.second + (", fitted in " + std::to_string(fitting_ms) + " ms"),
                fitted, Method::queries, options_);
        }
    }

    void compare_hierarchies(const Workload& workload) {
        for (const auto& [rule, name] :
             {std::pair{SplitRule::middle, "middle"}, std::pair{SplitRule::median, "median"},
              std::pair{SplitRule::mean, "mean"}}) {
            Stage stage(workload.model, {.scene = {.split_rule = rule}});
            for (const std::uint32_t leaf_size : {1U, 4U, 16U, 64U}) {
                if (leaf_size != 1 && rule != SceneDesc{}.split_rule) break;
                const std::string variant =
                    std::string(name) + ", leaves of " + std::to_string(leaf_size);
                QueryOptions improved = options_;
                improved.leaf_size = leaf_size;
                run(workload, "classic, " + variant, stage, Method::queries, classic(leaf_size));
                run(workload, "improved, " + variant, stage, Method::queries, improved);
            }
        }
    }

    std::unique_ptr<Device> device_ = open_device(Api::opengl);
    std::vector<std::string> only_;
    Lens lens_;
    std::uint32_t most_frames_ = ~0U;
    QueryOptions options_;
};

}  // namespace
}  // namespace sightline::bench

int main(int count, char** arguments) try {
    if (count < 2) throw std::invalid_argument("name a table: methods, boxes, hierarchy or cost");
    sightline::bench::Bench bench;
    std::vector<std::string> workloads;
    for (const char* argument : std::span(arguments, count).subspan(2)) {
        if (!bench.set(argument)) workloads.emplace_back(argument);
    }
    bench.report(arguments[1], workloads);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
