#pragma once

#include <sys/types.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sightline::tests {

/// Polls until the condition holds. Returns false if it never does: the limit is only there to end
/// a test that has failed.
bool eventually(const std::function<bool()>& condition);

/// A shell command that runs beside the test, and ends with it.
class Process {
public:
    explicit Process(const std::string& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// None while it runs, and -1 if a signal ended it.
    std::optional<int> status();

private:
    pid_t id_;
    std::optional<int> status_;
};

using Rgb = std::array<int, 3>;

struct Pixels {
    int width = 0;
    std::vector<Rgb> colours;

    [[nodiscard]] Rgb at(int x, int y) const { return colours.at(y * width + x); }
};

/// An X server of the test's own, with no window manager, on which one window is shown at the top
/// left corner.
class Desktop {
public:
    explicit Desktop(const std::filesystem::path& folder);
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;
    ~Desktop();

    /// The value for DISPLAY.
    [[nodiscard]] const std::string& name() const { return name_; }

    /// Sends real key and mouse events: the arguments of xdotool.
    void send(const std::string& commands) const;
    /// Drops the file on the window, as a file manager would.
    void drop(const std::filesystem::path& file) const;

    /// Empty until there is a window.
    [[nodiscard]] std::string title() const;
    [[nodiscard]] Pixels pixels(int width, int height) const;

private:
    [[nodiscard]] unsigned long window() const;

    Process server_;
    std::string name_;
    void* connection_ = nullptr;  ///< Xlib's macros clash with GoogleTest, so it stays out of here.
};

}  // namespace sightline::tests
