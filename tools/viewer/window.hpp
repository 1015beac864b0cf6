#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sightline/view.hpp"

struct GLFWwindow;

namespace sightline::viewer {

/// A window with a current OpenGL 3.3 context and Dear ImGui, through which all input is read.
class Window {
public:
    /// Throws NoDeviceError if there is no display, or no OpenGL on it.
    explicit Window(std::array<std::uint32_t, 2> size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Waits for input, for `wake` or for that long, and starts a frame of ImGui.
    void begin_frame(double wait_seconds);
    /// Draws ImGui over what has been drawn.
    void draw_panels();
    /// What has been drawn, from the top row.
    [[nodiscard]] std::vector<std::uint8_t> read_rgba() const;
    void present();

    /// Skips the next wait, for ImGui to fit its panels to what has changed.
    void draw_again() { frames_to_settle_ = std::max(frames_to_settle_, 1); }
    /// Ends the wait in `begin_frame`, from any thread.
    static void wake();

    void set_title(const std::string& title);
    [[nodiscard]] Viewport pixels() const;
    [[nodiscard]] bool closed() const;
    [[nodiscard]] std::optional<std::filesystem::path> take_dropped_file();

private:
    struct Event {
        enum class Kind : std::uint8_t { move, scroll, character, button, key };
        Kind kind = Kind::move;
        int code = 0;
        int action = 0;
        double x = 0;
        double y = 0;
    };

    static Window& of(GLFWwindow* window);
    void listen();
    void feed_input();

    std::shared_ptr<void> library_;
    GLFWwindow* window_ = nullptr;
    std::string title_;
    std::deque<Event> events_;
    std::deque<std::filesystem::path> dropped_;
    std::array<float, 2> pointer_{-1, -1};
    std::array<bool, 3> buttons_{};
    int frames_to_settle_ = 0;
};

}  // namespace sightline::viewer
