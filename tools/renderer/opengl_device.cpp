#include "renderer/opengl_device.hpp"

#define EGL_NO_X11
#include <epoxy/egl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace sightline::tools {
namespace {

constexpr const char* driver_advice =
    "Install your GPU's OpenGL driver, or the packages libegl1 and libgl1-mesa-dri to run without "
    "a GPU.";

/// NVIDIA's driver rates these notes on its own work as warnings.
bool is_routine(std::string_view message) {
    return message.find("is being recompiled based on GL state") != std::string_view::npos ||
           message.find("fallback from CSAA to MSAA") != std::string_view::npos;
}

void GLAPIENTRY collect_message(GLenum /*source*/, GLenum /*type*/, GLuint /*id*/, GLenum severity,
                                GLsizei /*length*/, const GLchar* text, const void* messages) {
    if (severity == GL_DEBUG_SEVERITY_NOTIFICATION || is_routine(text)) return;
    static_cast<std::vector<std::string>*>(const_cast<void*>(messages))->emplace_back(text);
}

/// Those of GPUs come first. A display is shared by the whole process, so none is terminated.
std::vector<EGLDisplay> list_displays() {
    std::vector<EGLDisplay> displays;
    if (!epoxy_has_egl()) return displays;
    const auto has = [](const char* name) { return epoxy_has_egl_extension(EGL_NO_DISPLAY, name); };
    if (has("EGL_EXT_platform_device")) {
        std::array<EGLDeviceEXT, 32> all{};
        EGLint count = 0;
        eglQueryDevicesEXT(all.size(), all.data(), &count);
        const std::span devices(all.data(), count);
        std::stable_partition(devices.begin(), devices.end(), [](EGLDeviceEXT device) {
            const char* extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
            return !extensions ||
                   !epoxy_extension_in_string(extensions, "EGL_MESA_device_software");
        });
        for (EGLDeviceEXT device : devices) {
            displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
        }
    }
    if (has("EGL_MESA_platform_surfaceless")) {
        displays.push_back(
            eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    }
    return displays;
}

EGLContext create_context(EGLDisplay display, bool debug) {
    if (!eglInitialize(display, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) return nullptr;
    // NVIDIA gives just the version that is asked for.
    for (const EGLint version : {46, 45, 33}) {
        const std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                               version / 10,
                                               EGL_CONTEXT_MINOR_VERSION,
                                               version % 10,
                                               EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                               EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                               EGL_CONTEXT_OPENGL_DEBUG,
                                               debug,
                                               EGL_NONE};
        EGLContext context =
            eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        if (context != EGL_NO_CONTEXT) return context;
    }
    return nullptr;
}

}  // namespace

OpenGlDevice::OpenGlDevice(const DeviceOptions& options) : features_(options.features) {
    for (EGLDisplay display : list_displays()) {
        EGLContext context = create_context(display, options.validate);
        if (context == nullptr) continue;
        display_ = display;
        context_.reset(context, [display](EGLContext old) {
            if (eglGetCurrentContext() == old) eglMakeCurrent(display, nullptr, nullptr, nullptr);
            eglDestroyContext(display, old);
        });
        if (try_make_current()) break;
        context_.reset();
    }
    if (!context_) {
        throw NoDeviceError(fmt::format("no OpenGL 3.3 driver was found. {}", driver_advice));
    }

    const std::string_view renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    const int version = epoxy_gl_version();
    name_ = fmt::format("{}, OpenGL {}.{}", renderer, version / 10, version % 10);
    is_software_ = renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");
    is_modern_ = version >= 45 && !options.only_opengl_3_3;
    has_clip_control_ = options.clip_control && !options.only_opengl_3_3 &&
                        (version >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control"));
    if (!options.validate) return;

    if (version < 43 && !epoxy_has_gl_extension("GL_KHR_debug")) {
        throw NoDeviceError(name_ + " has no debug output to validate with");
    }
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    glDebugMessageCallback(collect_message, &validation_messages_);
}

bool OpenGlDevice::try_make_current() const noexcept {
    return eglGetCurrentContext() == context_.get() ||
           eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_.get());
}

void OpenGlDevice::make_current() const {
    if (try_make_current()) return;
    throw DeviceError(
        fmt::format("could not make the OpenGL context current (EGL error {:#x})", eglGetError()));
}

OpenGlLoader OpenGlDevice::loader() {
    return [](const char* name) -> OpenGlFunction { return eglGetProcAddress(name); };
}

OpenGlHost OpenGlDevice::host(std::uint32_t frames_in_flight, std::uint32_t max_workgroups) const {
    return {.get_proc_address = loader(),
            .features = features_,
            .frames_in_flight = frames_in_flight,
            .max_workgroups = max_workgroups};
}

void check_opengl(const char* action) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) return;
    if (error == GL_OUT_OF_MEMORY) {
        throw LibraryError(ErrorCode::out_of_memory, fmt::format("no memory left to {}", action));
    }
    throw DeviceError(fmt::format("could not {} (OpenGL error {:#x})", action, error));
}

GLint opengl_limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

}  // namespace sightline::tools
