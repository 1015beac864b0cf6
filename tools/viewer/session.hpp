#pragma once

#include <cstddef>
#include <deque>
#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "renderer/stopwatch.hpp"
#include "viewer/render_thread.hpp"
#include "viewer/scene_load.hpp"

namespace sightline::viewer {

struct Message {
    std::string text;  ///< Printable.
    bool is_error = false;
};

struct TimeSample {
    tools::Method method = tools::Method::vulkan;
    float cull_ms = 0;
    float frame_ms = 0;
};

struct PathPlayer {
    std::vector<tools::Pose> poses;
    int frame = 0;  ///< The one last shown.
    bool playing = false;
    int frames_per_second = 30;
    std::optional<std::vector<tools::Pose>> recording;
    std::string file = "path.csv";
};

/// Choices that need no new frame.
struct Preferences {
    bool panels = true;
    /// The view from outside stands beside the camera's, as it also does while that is frozen.
    bool side_by_side = true;
    bool settings_beside = false;  ///< The settings are open over the view from outside.
    bool keep_culling = false;
    float hidden_line_opacity = 0;
    double fly_speed = 1;  ///< World units a second.
};

/// All that the viewer knows, on the window's thread. The controls and panels edit `wanted`, and
/// the render thread catches up with it, one frame at a time.
class Session {
public:
    static constexpr std::size_t time_samples = 240;

    /// Starts to load the scene. `options` must outlive it.
    explicit Session(const cli::Options& options);

    /// Takes what the other threads have finished. Until a frame has been shown, and throughout an
    /// unattended run, it throws their errors. Otherwise they become the message.
    void receive();
    /// Asks for a frame, if one is due and none is being made.
    /// `column` is for `Outside`.
    void send(const Viewport& size, double column);
    /// How long the window may sleep if no input comes.
    [[nodiscard]] double idle_seconds() const;

    /// Null until the first frame has been made.
    [[nodiscard]] const std::shared_ptr<const Snapshot>& shown() const { return shown_; }
    /// Whether the scene that is shown is the one that is wanted, so that it can be edited.
    [[nodiscard]] bool ready() const;
    /// Whether the picture will stay as it is.
    [[nodiscard]] bool at_rest() const;
    /// Whether an unattended run has shown all its frames.
    [[nodiscard]] bool finished() const;
    [[nodiscard]] bool validation_failed() const { return validation_failed_; }
    /// While a scene is on its way.
    [[nodiscard]] std::optional<SceneLoad::Progress> progress() const;
    [[nodiscard]] const std::deque<TimeSample>& times() const { return times_; }
    [[nodiscard]] const std::string& why_unavailable(tools::Method method) const {
        return render_thread_.why_unavailable(method);
    }

    /// A scene, or a camera path if it ends in ".csv". No scene may be on its way.
    void open(const std::filesystem::path& file);
    void cancel_load();

    /// Also prints it.
    void say(std::string_view text, bool is_error = false);
    /// Calls `write` with the name, or with a numbered one if that is taken, and says how it went.
    void save_new(const std::filesystem::path& name,
                  const std::function<void(const std::filesystem::path&)>& write);

    /// That of the camera which the keys steer.
    [[nodiscard]] Pane steered_pane() const { return frozen ? Pane::outside : Pane::camera; }
    [[nodiscard]] Camera& camera() { return camera(steered_pane()); }
    /// The culling camera, while there is no other.
    [[nodiscard]] Camera& camera(Pane pane);

    void go_to_path_frame(int frame);
    void toggle_playing();
    /// Stopping saves the recording, and makes it the path.
    void toggle_recording();
    void save_path();

    Request wanted;
    /// The user does not steer the culling camera, and the instances of `--moving` stand still.
    bool frozen = false;
    PathPlayer path;
    Preferences preferences;
    std::optional<Message> message;

private:
    [[nodiscard]] std::optional<std::uint32_t> frames_to_show() const;
    void fail(const std::exception& error);
    void start_with(const std::shared_ptr<LoadedScene>& scene);
    void show(std::shared_ptr<const Snapshot> snapshot);
    void arrange_panes(double column);
    void follow_from_outside();
    void advance_path();
    void record_pose();

    const cli::Options* options_;
    std::optional<SceneLoad> load_;
    RenderThread render_thread_;
    RenderThread::Answer answer_;
    Request sent_;
    /// Where the second camera was put for the user. It follows the first until they move it.
    std::optional<Camera> placed_outside_;
    int culls_to_settle_ = 0;
    std::shared_ptr<const Snapshot> shown_;
    std::uint32_t frames_shown_ = 0;
    bool validation_failed_ = false;
    std::deque<TimeSample> times_;
    tools::Stopwatch since_path_frame_;
};

}  // namespace sightline::viewer
