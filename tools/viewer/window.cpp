#include "viewer/window.hpp"

#include <epoxy/gl.h>
// After epoxy, which replaces the OpenGL header that GLFW would include.
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>

#include "renderer/errors.hpp"

namespace sightline::viewer {
namespace {

[[noreturn]] void refuse(const std::string& what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    throw tools::NoDeviceError(what + " (" + (cause ? cause : "no reason given") +
                               "). `sightline render` saves a picture without a window.");
}

void set_style(float scale) {
    ImGui::StyleColorsDark();
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = 6;
    style.FrameRounding = 3;
    style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.WindowMinSize = {8, 8};
    style.ScrollbarSize = 10;
    style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.08F, 0.1F, 0.92F};
    style.Colors[ImGuiCol_Header] = {0.2F, 0.24F, 0.31F, 0.8F};
    style.Colors[ImGuiCol_FrameBg] = {0.18F, 0.21F, 0.27F, 0.8F};
    style.Colors[ImGuiCol_TextDisabled] = {0.6F, 0.63F, 0.68F, 1};
    style.Colors[ImGuiCol_PlotHistogram] = style.Colors[ImGuiCol_SliderGrab];
    style.ScaleAllSizes(scale);

    constexpr float font_pixels = 13;
    for (const float size : {1.0F, 2.0F}) {
        ImFontConfig font;
        font.SizePixels = font_pixels * scale * size;
        font.OversampleH = 1;
        font.PixelSnapH = true;
        ImGui::GetIO().Fonts->AddFontDefault(&font);
    }
}

}  // namespace

Window::Window(std::array<std::uint32_t, 2> size) {
    if (!glfwInit()) refuse("there is no display to open the viewer on");
    library_ = {nullptr, [](void*) { glfwTerminate(); }};
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    window_ = glfwCreateWindow(static_cast<int>(size[0]), static_cast<int>(size[1]), "Sightline",
                               nullptr, nullptr);
    if (!window_) refuse("the display has no OpenGL 3.3 for the viewer's window");
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    listen();

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    set_style(std::max(1.0F, static_cast<float>(static_cast<int>(scale + 0.25F))));
    ImGui_ImplGlfw_InitForOpenGL(window_, false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

Window& Window::of(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

void Window::listen() {
    using Kind = Event::Kind;
    glfwSetWindowUserPointer(window_, this);
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        of(window).events_.push_back({.kind = Kind::move, .x = x, .y = y});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
        of(window).events_.push_back({.kind = Kind::scroll, .x = x, .y = y});
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        of(window).events_.push_back({Kind::character, static_cast<int>(character)});
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
        of(window).events_.push_back({Kind::button, button, action});
    });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int) {
        if (action != GLFW_REPEAT) of(window).events_.push_back({Kind::key, key, action});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** names) {
        for (int index = 0; index < count; ++index) {
            of(window).dropped_.emplace_back(reinterpret_cast<const char8_t*>(names[index]));
        }
    });
}

/// ImGui 1.86 samples its input once a frame, so a slow frame would lose a quick key or move a
/// click. Each press and release therefore gets a frame to itself.
void Window::feed_input() {
    for (bool first = true; !events_.empty(); first = false) {
        const Event event = events_.front();
        const bool alone = event.kind == Event::Kind::button || event.kind == Event::Kind::key;
        if (alone && !first) break;
        events_.pop_front();
        frames_to_settle_ = 2;
        switch (event.kind) {
            case Event::Kind::move:
                pointer_ = {static_cast<float>(event.x), static_cast<float>(event.y)};
                break;
            case Event::Kind::scroll:
                ImGui_ImplGlfw_ScrollCallback(window_, event.x, event.y);
                break;
            case Event::Kind::character:
                ImGui_ImplGlfw_CharCallback(window_, event.code);
                break;
            case Event::Kind::button:
                if (event.code < std::ssize(buttons_)) buttons_[event.code] = event.action != 0;
                break;
            case Event::Kind::key:
                ImGui_ImplGlfw_KeyCallback(window_, event.code, 0, event.action, 0);
                break;
        }
        if (alone) break;
    }
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos = {pointer_[0], pointer_[1]};
    std::ranges::copy(buttons_, std::begin(io.MouseDown));
}

void Window::begin_frame(double wait_seconds) {
    // ImGui lays out what a click has changed over the next frames.
    if (wait_seconds > 0 && frames_to_settle_ == 0 && events_.empty()) {
        glfwWaitEventsTimeout(wait_seconds);
    } else {
        glfwPollEvents();
        frames_to_settle_ = std::max(frames_to_settle_ - 1, 0);
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    feed_input();
    ImGui::NewFrame();
}

void Window::draw_panels() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

std::vector<std::uint8_t> Window::read_rgba() const {
    const Viewport size = pixels();
    const std::size_t row_bytes = std::size_t{size.width} * 4;
    std::vector<std::uint8_t> rgba(row_bytes * size.height);
    for (std::uint32_t row = 0; row < size.height; ++row) {
        glReadPixels(0, static_cast<GLint>(size.height - 1 - row), static_cast<GLsizei>(size.width),
                     1, GL_RGBA, GL_UNSIGNED_BYTE, &rgba[row * row_bytes]);
    }
    return rgba;
}

void Window::present() {
    glfwSwapBuffers(window_);
}

void Window::wake() {
    glfwPostEmptyEvent();
}

void Window::set_title(const std::string& title) {
    if (title == title_) return;
    title_ = title;
    glfwSetWindowTitle(window_, title.c_str());
}

Viewport Window::pixels() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    return {.width = static_cast<std::uint32_t>(std::max(width, 1)),
            .height = static_cast<std::uint32_t>(std::max(height, 1))};
}

bool Window::closed() const {
    return glfwWindowShouldClose(window_) != 0;
}

std::optional<std::filesystem::path> Window::take_dropped_file() {
    if (dropped_.empty()) return std::nullopt;
    std::filesystem::path file = std::move(dropped_.front());
    dropped_.pop_front();
    return file;
}

}  // namespace sightline::viewer
