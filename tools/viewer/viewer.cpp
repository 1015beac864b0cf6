#include "viewer/viewer.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>

#include "cli/console.hpp"
#include "cli/png.hpp"
#include "viewer/canvas.hpp"
#include "viewer/controls.hpp"
#include "viewer/layout.hpp"
#include "viewer/panels.hpp"
#include "viewer/window.hpp"

namespace sightline::viewer {
namespace {

/// What the window shows, in a line. A star says that the picture is still changing.
std::string title_of(const Session& session) {
    if (const std::optional<SceneLoad::Progress> progress = session.progress()) {
        return fmt::format("{}: {:.0f}% - Sightline*", cli::printable(progress->step),
                           100 * progress->fraction);
    }
    const Snapshot& shown = *session.shown();
    const Setup& setup = shown.request.culling.setup;
    const std::optional<std::filesystem::path>& file = setup.scene->options.scene;
    std::string title = fmt::format(
        "{} | {} | {} of {} drawn", file ? cli::printable(file->filename().string()) : "city",
        cli::name_of(setup.method), cli::grouped(shown.culled->ids.size()),
        cli::grouped(setup.scene->model().instances.size()));
    if (shown.observed && session.frozen) title += " | frozen";
    if (shown.selection) {
        title += fmt::format(" | #{} {}", shown.selection->id, name_of(shown.selection->reason));
    }
    if (session.path.recording) title += " | recording";
    return title + " - Sightline" + (session.at_rest() ? "" : "*");
}

class Viewer {
public:
    explicit Viewer(const cli::Options& options)
        : options_(options), window_(options.size), session_(options) {}

    cli::ExitStatus run() {
        // ImGui fits a panel to its contents a frame late.
        int frames_to_fit = 3;
        while (!window_.closed() && !quit_ && frames_to_fit > 0) {
            draw();
            if (session_.finished() && --frames_to_fit == 0 && options_.screenshot) {
                save_screenshot(*options_.screenshot);
                cli::print_note("Saved " + options_.screenshot->string());
            }
            window_.present();
            window_.set_title(title_of(session_));
        }
        if (session_.path.recording) session_.toggle_recording();
        return session_.validation_failed() ? cli::ExitStatus::check_failed : cli::ExitStatus::done;
    }

private:
    void draw() {
        window_.begin_frame(session_.idle_seconds());
        const Snapshot* before = session_.shown().get();
        session_.receive();
        if (session_.shown().get() != before) window_.draw_again();
        while (!session_.progress()) {
            const std::optional<std::filesystem::path> file = window_.take_dropped_file();
            if (!file) break;
            session_.open(*file);
        }
        if (session_.ready()) {
            // An unattended run gives the same picture whatever lies on the keyboard.
            if (!options_.frames && !options_.screenshot) controls_.apply(session_);
            if (session_.preferences.panels) {
                const bool has_column = session_.shown()->column() > 0;
                if (has_column) draw_savings(session_, canvas_.inset());
                if (!has_column || session_.preferences.settings_beside) settings_.draw(session_);
                draw_legends(session_);
            }
        }
        draw_notices(session_);
        session_.send(window_.pixels(), column_share());

        canvas_.draw(session_.shown(), window_.pixels(), session_.preferences.hidden_line_opacity);
        quit_ = ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed(GLFW_KEY_Q);
        const bool wants_screenshot = ImGui::IsKeyPressed(GLFW_KEY_F2, false);
        window_.draw_panels();
        if (wants_screenshot) {
            session_.save_new("screenshot.png",
                              [&](const std::filesystem::path& file) { save_screenshot(file); });
        }
    }

    void save_screenshot(const std::filesystem::path& file) const {
        cli::save_png(file, window_.read_rgba(), window_.pixels());
    }

    const cli::Options& options_;
    Window window_;  ///< First, since the session's threads wake it until they end.
    Canvas canvas_;
    Session session_;
    Controls controls_;
    SettingsPanel settings_;
    bool quit_ = false;
};

}  // namespace

cli::ExitStatus run_viewer(const cli::Options& options) {
    return Viewer(options).run();
}

}  // namespace sightline::viewer
