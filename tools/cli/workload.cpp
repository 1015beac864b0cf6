#include "cli/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/console.hpp"
#include "loader/camera_path.hpp"
#include "loader/city.hpp"
#include "loader/input_error.hpp"
#include "loader/load_model.hpp"
#include "loader/measure.hpp"
#include "loader/tile.hpp"

namespace sightline::cli {
namespace {

using tools::InputError;
using tools::Pose;
using tools::WorldBounds;

/// Empty if the path must wait for the scene's bounds.
std::vector<Pose> known_path(const Options& options) {
    if (options.path) return tools::read_camera_path(*options.path);
    return options.scene ? std::vector<Pose>() : tools::city_tour();
}

double distance_to_far_corner(const DVec3& point, const WorldBounds& bounds) {
    const auto along = [&](std::size_t axis) {
        return std::max(point[axis] - bounds.min[axis], bounds.max[axis] - point[axis]);
    };
    return std::hypot(along(0), along(1), along(2));
}

}  // namespace

tools::Model load_scene(const Options& options) {
    show_progress(options.scene ? "Loading " + options.scene->string() : "Generating a city");
    tools::Model model = options.scene ? tools::load_model(*options.scene) : tools::generate_city();
    if (options.tiles != Options().tiles) tools::tile(model, options.tiles);
    return model;
}

Workload::Workload(const Options& options)
    : options_(&options), path_(known_path(options)), stage_(load_scene(options)) {
    for (const std::uint32_t id : options.hidden_ids) {
        if (id >= stage_.placements().size()) {
            throw InputError(
                fmt::format("--hide {}: ids count from 0, and the scene has {} instances", id,
                            stage_.placements().size()));
        }
        stage_.set_hidden(id, true);
    }
    stage_.commit();
    fit_camera();
}

void Workload::fit_camera() {
    const Options& options = *options_;
    const WorldBounds bounds =
        tools::tight_bounds(stage_.model()).value_or(WorldBounds{{-1, -1, -1}, {1, 1, 1}});
    if (path_.empty()) path_ = tools::orbit_tour(bounds);
    double farthest = 0;
    for (const Pose& pose : path_) {
        farthest = std::max(farthest, distance_to_far_corner(pose.eye, bounds));
    }
    if (farthest > 0) farthest_ = farthest;

    // Reversed floating-point depth is precise enough for a near plane this close.
    constexpr double near_share = 1e-4;
    constexpr double far_margin = 1.1;
    const double far_distance = options.far_distance.value_or(
        far_margin * std::max(farthest_, options.near_distance.value_or(0)));
    lens_ = {.width = options.size[0],
             .height = options.size[1],
             .fov_degrees = options.fov_degrees,
             .ortho_height = options.ortho_height,
             .near_distance =
                 options.near_distance.value_or(near_share * std::min(farthest_, far_distance)),
             .far_distance = far_distance};
    if (lens_.far_distance <= lens_.near_distance) {
        throw InputError(fmt::format("--far ({:g}) must be beyond --near ({:g})",
                                     lens_.far_distance, lens_.near_distance));
    }
    if (!lens_.ortho_height && lens_.near_distance <= 0) {
        throw InputError("--near must be above 0, unless the view is orthographic");
    }
    const Matrix4 projection = view(0).projection;
    // Its scales in x and y, and the term that keeps depths apart.
    const float depth_term = projection[lens_.ortho_height ? 10 : 14];
    if (!std::isnormal(projection[0]) || !std::isnormal(projection[5]) ||
        !std::isnormal(depth_term)) {
        throw InputError(
            "the projection does not fit in floats. Check --near, --far, --fov and --ortho.");
    }
}

View Workload::view(std::size_t frame) const {
    View view = tools::make_view(path_[frame], lens_);
    view.clip_planes = options_->sections;
    view.min_pixels = options_->min_pixels;
    return view;
}

float Workload::haze_distance() const {
    constexpr double in_the_city = 1.5;
    constexpr double around_a_model = 12;
    return static_cast<float>(farthest_ * (options_->scene ? around_a_model : in_the_city));
}

}  // namespace sightline::cli
