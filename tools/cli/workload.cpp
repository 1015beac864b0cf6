#include "cli/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "cli/console.hpp"
#include "loader/camera_path.hpp"
#include "loader/city.hpp"
#include "loader/input_error.hpp"
#include "loader/load_model.hpp"
#include "loader/measure.hpp"
#include "loader/tile.hpp"
#include "renderer/errors.hpp"
#include "sightline/sections.hpp"
#include "tour/clearance.hpp"
#include "tour/tour.hpp"

namespace sightline::cli {
namespace {

using tools::InputError;
using tools::Pose;
using tools::WorldBounds;

/// Reversed floating-point depth is precise enough for a near plane this close.
constexpr double near_share = 1e-4;
/// Of the progress shown. Converting a file can take minutes, and the other steps take seconds.
constexpr double reading_share = 0.9;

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

/// From any eye to any part of the scene. Never 0.
double farthest_distance(std::span<const Pose> poses, const WorldBounds& bounds) {
    double farthest = 0;
    for (const Pose& pose : poses) {
        farthest = std::max(farthest, distance_to_far_corner(pose.eye, bounds));
    }
    return farthest > 0 ? farthest : 1;
}

/// A small share of the way across the subject, or less where that would cut into a surface.
double suitable_near(const Options& options, const tools::Model& model, const WorldBounds& subject,
                     std::span<const Pose> poses) {
    const double usual = near_share * farthest_distance(poses, subject);
    // The corners of the near plane are farther from the eye than its middle.
    const double half_height = std::tan(options.fov_degrees * std::numbers::pi / 360);
    const double margin =
        2 * std::hypot(1.0, half_height, half_height * options.size[0] / options.size[1]);
    constexpr double least_share = 1e-6;
    return tools::clearance(model, poses, least_share * usual, margin * usual) / margin;
}

void check_ids(const char* option, std::span<const std::uint32_t> ids, const tools::Model& model) {
    for (const std::uint32_t id : ids) {
        if (id < model.instances.size()) continue;
        throw InputError(fmt::format("{} {}: ids count from 0, and the scene has {} instances",
                                     option, id, model.instances.size()));
    }
}

tools::Stage set_up_stage(const Options& options, const LoadProgress& progress) {
    tools::Model model = load_scene(options, progress);
    check_ids("--hide", options.hidden_ids, model);
    check_ids("--explain", options.explained_ids, model);
    progress(fmt::format("Setting up {} instances", grouped(model.instances.size())), 0.92);
    tools::StageOptions settings{.material_buckets =
                                     static_cast<std::uint32_t>(std::clamp<std::size_t>(
                                         model.instances.size(), 1, options.buckets))};
    // Clusters take long to build, and only the shaders cull them.
    if (options.verb == Verb::cull && !culls_in_shaders(options.method())) {
        settings.max_unclustered_triangles = ~0U;
    }
    return tools::Stage(std::move(model), std::move(settings));
}

}  // namespace

void show_load_progress(std::string_view step, double fraction) {
    show_progress(fmt::format("{}: {:.0f}%", step, 100 * fraction));
}

tools::Model load_scene(const Options& options, const LoadProgress& progress) {
    const std::string step =
        options.scene ? "Loading " + options.scene->string() : "Generating a city";
    progress(step, 0);
    tools::Model model =
        options.scene
            ? tools::load_model(
                  *options.scene, [&](double done) { progress(step, reading_share * done); },
                  options.space)
            : tools::generate_city();
    for (const std::string& note : model.notes) print_note(printable(note));
    if (options.tiles != Options().tiles) {
        progress("Tiling", reading_share);
        tools::tile(model, options.tiles);
    }
    return model;
}

tools::Lens fit_lens(const Options& options, const WorldBounds& bounds, std::span<const Pose> poses,
                     double greatest_near) {
    const double farthest = farthest_distance(poses, bounds);
    constexpr double far_margin = 1.1;
    const double far_distance = options.far_distance.value_or(
        far_margin * std::max(farthest, options.near_distance.value_or(0)));
    const tools::Lens lens{.width = options.size[0],
                           .height = options.size[1],
                           .fov_degrees = options.fov_degrees,
                           .ortho_height = options.ortho_height,
                           .near_distance = options.near_distance.value_or(std::min(
                               greatest_near, near_share * std::min(farthest, far_distance))),
                           .far_distance = far_distance};
    if (lens.far_distance <= lens.near_distance) {
        throw InputError(fmt::format("--far ({:g}) must be beyond --near ({:g})", lens.far_distance,
                                     lens.near_distance));
    }
    if (!lens.ortho_height && lens.near_distance <= 0) {
        throw InputError("--near must be above 0, unless the view is orthographic");
    }
    const Matrix4 projection = tools::make_view({.target = {0, 0, -1}}, lens).projection;
    // Its scales in x and y, and the term that keeps depths apart.
    const float depth_term = projection[lens.ortho_height ? 10 : 14];
    if (!std::isnormal(projection[0]) || !std::isnormal(projection[5]) ||
        !std::isnormal(depth_term)) {
        throw InputError(
            "the projection does not fit in floats. Check --near, --far, --fov and --ortho.");
    }
    return lens;
}

Workload::Workload(const Options& options, const LoadProgress& progress)
    : options_(&options), path_(known_path(options)), stage_(set_up_stage(options, progress)) {
    for (const std::uint32_t id : options.hidden_ids) stage_.set_hidden(id, true);
    stage_.commit();
    progress("Measuring the scene", 0.96);
    bounds_ = tools::tight_bounds(stage_.model()).value_or(WorldBounds{{-1, -1, -1}, {1, 1, 1}});
    const tools::Subject subject = tools::find_subject(stage_.model(), bounds_);
    subject_ = subject.bounds;
    if (path_.empty()) plan_tour(subject, progress);
    // Random cameras are meant to cut into surfaces, so they have no say in this.
    greatest_near_ = suitable_near(options, stage_.model(), subject_, path_);
    if (options.random_frames > 0) {
        shots_ = random_shots(options, path_, subject_);
        path_.resize(shots_.size());
        std::ranges::transform(shots_, path_.begin(), &Shot::pose);
    }
    lens_ = fit_lens(options, bounds_, path_, greatest_near_);
    motion_ = tools::Motion(stage_.model(), subject_, options.moving_share);
    // The viewer moves its planes.
    if (!options.sections.empty() && options.verb != Verb::view) mask_cut_away();
}

void Workload::plan_tour(const tools::Subject& subject, const LoadProgress& progress) {
    path_ = tools::orbit_tour(subject.bounds);
    const std::vector<Pose> walk = tools::indoor_tour(stage_.model(), subject, [&](double done) {
        progress("Looking for a way inside", 0.96 + 0.04 * done);
    });
    // A picture should show the model, and the viewer should show what culling does.
    path_.insert(options_->verb == Verb::view ? path_.begin() : path_.end(), walk.begin(),
                 walk.end());
}

void Workload::mask_cut_away() {
    const Sections sections{options_->sections, farthest_distance(path_, bounds_)};
    std::vector<std::uint32_t> ids;
    for (const InstanceHandle handle : tools::or_throw(find_cut_away(stage_.scene(), sections))) {
        ids.push_back(tools::or_throw(stage_.scene().get(handle)).id);
    }
    // The scene has no points or lines.
    const tools::Model& model = stage_.model();
    for (std::uint32_t id = 0; id < model.instances.size(); ++id) {
        const tools::ModelInstance& instance = model.instances[id];
        const tools::Geometry& geometry = model.geometries[instance.geometry];
        if (geometry.topology == tools::Topology::triangles) continue;
        const Primitives primitives{geometry.positions, geometry.indices,
                                    geometry.topology == tools::Topology::lines ? 2U : 1U};
        if (tools::or_throw(is_cut_away(primitives, instance.transform, sections)))
            ids.push_back(id);
    }
    for (const std::uint32_t id : ids) {
        if (motion_.home_of(id)) continue;  // It may come back across the planes.
        stage_.edit(id, [](InstanceDesc& desc) { desc.layers = cut_away_layer; });
    }
    stage_.commit();
}

void Workload::move_to(std::size_t frame) {
    if (motion_.ids().empty() || std::exchange(motion_frame_, frame) == frame) return;
    stage_.move(motion_.ids(), motion_.at(frame));
}

const Transform& Workload::resting_transform(std::uint32_t id) const {
    const Transform* const home = motion_.home_of(id);
    return home ? *home : stage_.model().instances[id].transform;
}

void Workload::check_frame(const char* option, std::uint32_t frame) const {
    if (frame < frame_count()) return;
    throw InputError(
        fmt::format("{} {}: the path has frames 0 to {}", option, frame, frame_count() - 1));
}

View Workload::view(std::size_t frame, tools::Method method) const {
    View view = reference_view(frame);
    if (method == tools::Method::none) return view;
    view.layers = ~cut_away_layer;
    view.min_pixels = options_->min_pixels;
    return view;
}

View Workload::reference_view(std::size_t frame) const {
    tools::Lens lens = lens_;
    if (const Shot* const random = shot(frame)) {
        lens.width = random->size[0];
        lens.height = random->size[1];
        lens.fov_degrees = random->fov_degrees;
    }
    View view = tools::make_view(path_[frame], lens);
    view.samples = options_->samples;
    view.clip_planes = options_->sections;
    return view;
}

float Workload::haze_distance() const {
    constexpr double in_the_city = 1.5;
    constexpr double around_a_model = 12;
    return static_cast<float>(farthest_distance(path_, subject_) *
                              (options_->scene ? around_a_model : in_the_city));
}

}  // namespace sightline::cli
