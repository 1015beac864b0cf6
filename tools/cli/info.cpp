#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/verbs.hpp"
#include "cli/workload.hpp"
#include "loader/measure.hpp"

namespace sightline::cli {
namespace {

std::string json_point(const DVec3& point) {
    return fmt::format("[{},{},{}]", point[0], point[1], point[2]);
}

std::string plain_point(const DVec3& point) {
    return fmt::format("{:.9g}, {:.9g}, {:.9g}", point[0], point[1], point[2]);
}

}  // namespace

ExitStatus run_info(const Options& options) {
    const tools::Model model = load_scene(options);
    const std::optional<tools::WorldBounds> bounds = tools::tight_bounds(model);
    const std::uint64_t triangles = tools::triangle_count(model);
    if (options.json) {
        print_result(fmt::format(R"({{"instances":{},"triangles":{},"min":{},"max":{}}})",
                                 model.instances.size(), triangles,
                                 bounds ? json_point(bounds->min) : "null",
                                 bounds ? json_point(bounds->max) : "null"));
        return ExitStatus::done;
    }
    print_result("Scene      " +
                 (options.scene ? printable(options.scene->string()) : "the generated city"));
    print_result("Instances  " + grouped(model.instances.size()));
    print_result("Meshes     " + grouped(model.geometries.size()));
    print_result("Triangles  " + grouped(triangles));
    print_result("Lights     " + grouped(model.lights.size()));
    print_result("Min        " + (bounds ? plain_point(bounds->min) : "none"));
    print_result("Max        " + (bounds ? plain_point(bounds->max) : "none"));
    return ExitStatus::done;
}

}  // namespace sightline::cli
