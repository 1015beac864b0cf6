#include "viewer/desktop.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <thread>

// Last, since its macros have common names.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace sightline::tests {

bool eventually(const std::function<bool()>& condition) {
    const auto limit = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > limit) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return true;
}

Process::Process(const std::string& command) : id_(fork()) {
    if (id_ < 0) throw std::runtime_error("cannot start " + command);
    if (id_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
}

Process::~Process() {
    if (status()) return;
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
}

std::optional<int> Process::status() {
    int status = 0;
    if (!status_ && waitpid(id_, &status, WNOHANG) == id_) {
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }
    return status_;
}

Desktop::Desktop(const std::filesystem::path& folder)
    : server_(fmt::format("exec Xvfb -displayfd 3 -screen 0 800x600x24 -nolisten tcp -noreset -r "
                          "3>'{0}/display' 2>'{0}/server.log'",
                          folder.string())) {
    // The server picks a free number, and writes it once it listens.
    std::string number;
    const auto listens = [&] {
        std::ifstream file(folder / "display");
        return std::getline(file, number).good();
    };
    eventually([&] { return listens() || server_.status(); });
    if (!listens()) throw std::runtime_error("Xvfb did not start");
    name_ = ":" + number;
    connection_ = XOpenDisplay(name_.c_str());
    if (!connection_) throw std::runtime_error("Xvfb refused the connection");
    // A window may be gone by the time that it is asked about.
    XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
}

Desktop::~Desktop() {
    XCloseDisplay(static_cast<Display*>(connection_));
}

void Desktop::send(const std::string& commands) const {
    if (std::system(fmt::format("DISPLAY={} xdotool {}", name_, commands).c_str()) != 0) {
        throw std::runtime_error("xdotool failed: " + commands);
    }
}

unsigned long Desktop::window() const {
    auto* display = static_cast<Display*>(connection_);
    Window child = None;
    int ignored = 0;
    XTranslateCoordinates(display, DefaultRootWindow(display), DefaultRootWindow(display), 1, 1,
                          &ignored, &ignored, &child);
    return child;
}

std::string Desktop::title() const {
    char* text = nullptr;
    const Window shown = window();
    if (shown == None || !XFetchName(static_cast<Display*>(connection_), shown, &text)) return "";
    std::string title = text;
    XFree(text);
    return title;
}

Pixels Desktop::pixels(int width, int height) const {
    auto* display = static_cast<Display*>(connection_);
    XImage* image =
        XGetImage(display, DefaultRootWindow(display), 0, 0, width, height, AllPlanes, ZPixmap);
    Pixels pixels{.width = width};
    for (int index = 0; index < width * height; ++index) {
        const auto value = static_cast<int>(XGetPixel(image, index % width, index / width));
        pixels.colours.push_back({value >> 16 & 255, value >> 8 & 255, value & 255});
    }
    XDestroyImage(image);
    return pixels;
}

void Desktop::drop(const std::filesystem::path& file) const {
    auto* display = static_cast<Display*>(connection_);
    const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
    const Window target = window();
    const Window source =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    const auto tell = [&](const char* type, std::array<unsigned long, 4> words) {
        XEvent event{
            .xclient = {
                .type = ClientMessage, .window = target, .message_type = atom(type), .format = 32}};
        event.xclient.data.l[0] = static_cast<long>(source);
        std::ranges::copy(words, event.xclient.data.l + 1);
        XSendEvent(display, target, False, NoEventMask, &event);
    };
    constexpr unsigned long version_5 = 5UL << 24;
    tell("XdndEnter", {version_5, atom("text/uri-list")});
    tell("XdndPosition", {0, 1UL << 16 | 1, CurrentTime, atom("XdndActionCopy")});
    tell("XdndDrop", {0, CurrentTime});

    XEvent asked{};
    if (!eventually([&] { return XCheckTypedEvent(display, SelectionRequest, &asked) != 0; })) {
        throw std::runtime_error("the window did not ask for the dropped file");
    }
    const XSelectionRequestEvent& request = asked.xselectionrequest;
    const std::string list = "file://" + file.string() + "\r\n";
    XChangeProperty(display, request.requestor, request.property, request.target, 8,
                    PropModeReplace, reinterpret_cast<const unsigned char*>(list.data()),
                    static_cast<int>(list.size()));
    XEvent answer{.xselection = {.type = SelectionNotify,
                                 .requestor = request.requestor,
                                 .selection = request.selection,
                                 .target = request.target,
                                 .property = request.property,
                                 .time = request.time}};
    XSendEvent(display, request.requestor, False, NoEventMask, &answer);
    XFlush(display);
}

}  // namespace sightline::tests
