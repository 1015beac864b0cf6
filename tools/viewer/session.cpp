#include "viewer/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <glm/geometric.hpp>

#include "cli/console.hpp"
#include "loader/camera_path.hpp"

namespace sightline::viewer {
namespace {

bool names_a_path(const std::filesystem::path& file) {
    return std::ranges::equal(file.extension().string(), std::string_view(".csv"), {},
                              [](unsigned char letter) { return std::tolower(letter); });
}

/// Ids, planes and distances that were given for one scene mean nothing in another.
cli::Options options_for(const std::filesystem::path& scene, const cli::Options& given) {
    return {.verb = given.verb,
            .scene = scene,
            .moving_share = given.moving_share,
            .fov_degrees = given.fov_degrees,
            .threads = given.threads,
            .min_pixels = given.min_pixels,
            .reproject = given.reproject,
            .draw_ns = given.draw_ns};
}

Section to_section(const Plane& plane, const glm::dvec3& near_to) {
    const double length = std::hypot(plane.normal[0], plane.normal[1], plane.normal[2]);
    const glm::dvec3 normal = to_vector(plane.normal) / length;
    return {near_to - normal * (glm::dot(normal, near_to) + plane.offset / length), normal};
}

void turn_on(cli::Overlay overlay, Request& request) {
    Culling& culling = request.culling;
    switch (overlay) {
        case cli::Overlay::culled:
            request.lines.reasons = true;
            break;
        case cli::Overlay::bounds:
            request.lines.bounds = true;
            break;
        case cli::Overlay::hierarchy:
            request.lines.hierarchy = true;
            break;
        case cli::Overlay::clusters:
            request.lines.light_clusters = culling.lighting.lights = true;
            break;
        case cli::Overlay::depth:
            culling.false_colour = FalseColour::depth;
            break;
        case cli::Overlay::cascades:
            culling.false_colour = FalseColour::cascades;
            culling.lighting.shadows = true;
            break;
        case cli::Overlay::heat:
            culling.false_colour = FalseColour::lights;
            culling.lighting.lights = true;
            break;
    }
}

}  // namespace

Session::Session(const cli::Options& options)
    : options_(&options), load_(options), render_thread_(options) {
    wanted.culling.setup.method = options.method();
    wanted.culling.lighting = {.lights = options.lights, .shadows = options.shadows};
    preferences.side_by_side = !options.camera_only;
}

Camera& Session::camera(Pane pane) {
    if (pane == Pane::camera || !wanted.outside || !wanted.outside->camera)
        return wanted.culling.camera;
    return *wanted.outside->camera;
}

std::optional<std::uint32_t> Session::frames_to_show() const {
    return options_->screenshot ? options_->frames.value_or(1) : options_->frames;
}

bool Session::finished() const {
    return frames_shown_ >= frames_to_show().value_or(~0U);
}

bool Session::ready() const {
    return shown_ && shown_->request.culling.setup.scene == wanted.culling.setup.scene;
}

bool Session::at_rest() const {
    return finished() || (!answer_.valid() && !path.playing && !load_);
}

std::optional<SceneLoad::Progress> Session::progress() const {
    if (load_) return load_->progress();
    if (!ready()) return SceneLoad::Progress{"Drawing the first frame", 0.95};
    return std::nullopt;
}

double Session::idle_seconds() const {
    if (finished()) return 0;
    if (path.playing && !answer_.valid()) {
        return 1.0 / path.frames_per_second - since_path_frame_.milliseconds() / 1000;
    }
    return load_ ? 0.1 : 60;
}

void Session::say(std::string_view text, bool is_error) {
    cli::print_note(text);
    message = {cli::printable(text), is_error};
}

void Session::fail(const std::exception& error) {
    if (!shown_ || frames_to_show()) throw;
    say(error.what(), true);
}

void Session::receive() {
    if (load_ && load_->done()) {
        try {
            start_with(load_->take());
        } catch (const std::exception& error) {
            fail(error);
        }
        load_.reset();
    }
    if (!is_ready(answer_)) return;
    try {
        show(answer_.get());
    } catch (const std::exception& error) {
        fail(error);
        wanted = shown_->request;
        wanted.click.reset();
        culls_to_settle_ = 0;
        path.playing = false;
        preferences.keep_culling = false;
    }
}

void Session::start_with(const std::shared_ptr<LoadedScene>& scene) {
    if (path.recording) toggle_recording();
    const cli::Options& options = scene->options;
    Setup setup = wanted.culling.setup;
    setup.scene = scene;
    tools::Lighting lighting = wanted.culling.lighting;
    if (shown_ && scene->model().lights.empty()) lighting.lights = false;
    if (!options_->chosen_method && !why_unavailable(setup.method).empty()) {
        say(why_unavailable(setup.method) + " The viewer uses OpenGL instead.");
        setup.method = tools::Method::opengl;
    }
    wanted = {.culling = {.setup = setup,
                          .lighting = lighting,
                          .camera = {.fov_degrees = options.fov_degrees,
                                     .ortho_height = options.ortho_height},
                          .edits = scene->staged_edits}};
    frozen = options.frozen_frame.has_value();
    wanted.culling.camera.set_pose(scene->workload.path()[options.frozen_frame.value_or(0)]);
    arrange_panes(0);
    if (wanted.outside) {
        wanted.outside->cutaway = options.cutaway;
        if (options.outside_camera)
            wanted.outside->camera.emplace().set_pose(*options.outside_camera);
    }
    if (options.overlays) {
        wanted.lines.reasons = false;
        for (const cli::Overlay overlay : *options.overlays) turn_on(overlay, wanted);
    }
    // The loader has printed them.
    for (const std::string& note : scene->model().notes) {
        message = {(message ? message->text + '\n' : "") + cli::printable(note)};
    }
    for (const Plane& plane : options.sections) {
        wanted.culling.sections.push_back(
            to_section(plane, ball_around(scene->workload.subject()).centre));
    }
    path.playing = false;
}

void Session::show(std::shared_ptr<const Snapshot> snapshot) {
    const Request& request = snapshot->request;
    LoadedScene& scene = *request.culling.setup.scene;
    if (!shown_ || shown_->request.culling.setup.scene.get() != &scene) {
        path.poses = scene.workload.path();
        path.frame = static_cast<int>(scene.options.frozen_frame.value_or(0));
        path.playing = !frozen && (scene.options.path || frames_to_show());
        preferences.fly_speed = std::max(ball_around(scene.workload.subject()).radius / 8, 1e-6);
        times_.clear();
    }
    if (request.click && request.culling.setup.scene == wanted.culling.setup.scene) {
        wanted.selected = sent_.selected = request.selected;
    }
    if (request.outside && wanted.outside &&
        request.culling.setup.scene == wanted.culling.setup.scene) {
        Outside& outside = *wanted.outside;
        if (!outside.camera) placed_outside_ = outside.camera = request.outside->camera;
        if (!outside.cutaway) outside.cutaway = request.outside->cutaway;
        sent_.outside = request.outside;
    }
    if (!shown_ || shown_->culled != snapshot->culled) {
        const tools::FrameTimes& times = snapshot->culled->frame.times;
        if (times_.size() == time_samples) times_.pop_front();
        times_.push_back({request.culling.setup.method, static_cast<float>(times.cull_ms()),
                          static_cast<float>(times.frame_ms())});
    }
    for (const std::string& text : snapshot->validation_messages) {
        say(text, true);
        validation_failed_ = true;
    }
    shown_ = std::move(snapshot);
    ++frames_shown_;
}

void Session::arrange_panes(double column) {
    const bool from_outside = frozen || (preferences.side_by_side && preferences.panels);
    if (from_outside != wanted.outside.has_value()) {
        wanted.outside = from_outside ? std::optional(Outside()) : std::nullopt;
        wanted.lines.reasons = from_outside;
    }
    if (wanted.outside) wanted.outside->column = preferences.panels ? column : 0;
}

void Session::follow_from_outside() {
    if (!wanted.outside || !ready() || !shown_->observed || !placed_outside_ ||
        wanted.outside->camera != placed_outside_ ||
        wanted.culling.camera == sent_.culling.camera) {
        return;
    }
    const std::optional<glm::dvec3> eye =
        Projector(shown_->view).to_picture(wanted.culling.camera.eye);
    if (eye && std::min(eye->x, eye->y) > 0 && std::max(eye->x, eye->y) < 1) return;
    wanted.outside->camera.reset();
    wanted.outside->cutaway = wanted.culling.setup.scene->options.cutaway;
}

void Session::advance_path() {
    const bool is_due = since_path_frame_.milliseconds() * path.frames_per_second >= 1000;
    if (!path.playing || !(is_due || frames_to_show())) return;
    if (path.frame + 1 < std::ssize(path.poses)) go_to_path_frame(path.frame + 1);
    path.playing = path.frame + 1 < std::ssize(path.poses);
}

void Session::record_pose() {
    if (!path.recording) return;
    const tools::Pose pose = camera().pose();
    const tools::Pose& last = path.recording->back();
    if (last.eye != pose.eye || last.target != pose.target) path.recording->push_back(pose);
}

void Session::send(const Viewport& size, double column) {
    if (answer_.valid() || !wanted.culling.setup.scene || finished()) return;
    advance_path();
    record_pose();
    arrange_panes(column);
    follow_from_outside();
    // A frozen frame stays as it was culled.
    if (options_->moving_share > 0 && ready() && !frozen) ++wanted.culling.motion_frame;
    wanted.culling.size = {size.width, size.height};
    if (wanted.culling != sent_.culling) culls_to_settle_ = settling_frames;
    const bool must_cull = culls_to_settle_ > 0 || preferences.keep_culling || frames_to_show();
    if (!must_cull && wanted == sent_) return;

    answer_ = render_thread_.ask(wanted, must_cull || !wanted.outside);
    culls_to_settle_ = std::max(culls_to_settle_ - 1, 0);
    wanted.click.reset();
    sent_ = wanted;
}

void Session::open(const std::filesystem::path& file) {
    message.reset();
    if (!names_a_path(file)) {
        load_.emplace(options_for(file, *options_));
        return;
    }
    try {
        path.poses = tools::read_camera_path(file);
        path.playing = true;
        go_to_path_frame(0);
    } catch (const std::exception& error) {
        say(error.what(), true);
    }
}

void Session::cancel_load() {
    if (load_) load_->cancel();
}

void Session::save_new(const std::filesystem::path& name,
                       const std::function<void(const std::filesystem::path&)>& write) {
    try {
        std::filesystem::path file = name;
        for (int number = 2; exists(symlink_status(file)); ++number) {
            file.replace_filename(
                fmt::format("{}-{}{}", name.stem().string(), number, name.extension().string()));
        }
        write(file);
        say("Saved " + absolute(file).string());
    } catch (const std::exception& error) {
        say(error.what(), true);
    }
}

void Session::go_to_path_frame(int frame) {
    path.frame = std::clamp(frame, 0, static_cast<int>(path.poses.size()) - 1);
    wanted.culling.camera.set_pose(path.poses[path.frame]);
    since_path_frame_ = {};
}

void Session::toggle_playing() {
    path.playing = !path.playing;
    if (path.playing) go_to_path_frame(path.frame + 1 < std::ssize(path.poses) ? path.frame : 0);
}

void Session::toggle_recording() {
    if (!path.recording) {
        path.recording.emplace(1, camera().pose());
        return;
    }
    record_pose();
    path.poses = std::move(*path.recording);
    path.recording.reset();
    path.frame = static_cast<int>(path.poses.size()) - 1;
    path.playing = false;
    save_path();
}

void Session::save_path() {
    save_new(path.file, [&](const std::filesystem::path& file) {
        tools::write_camera_path(file, path.poses);
    });
}

}  // namespace sightline::viewer
