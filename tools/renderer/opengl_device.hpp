#pragma once

#include <epoxy/gl.h>

#include <cstdint>
#include <memory>
#include <string>

#include "renderer/device.hpp"
#include "sightline/opengl.hpp"

namespace sightline::tools {

/// A core context without a window, through EGL: on a GPU if there is one, or else llvmpipe. It has
/// the newest version that the driver offers, from 3.3 on.
class OpenGlDevice final : public Device {
public:
    /// Throws NoDeviceError if there is none. It leaves the context current.
    explicit OpenGlDevice(const DeviceOptions& options = {});

    [[nodiscard]] Api api() const override { return Api::opengl; }
    [[nodiscard]] std::string name() const override { return name_; }
    [[nodiscard]] bool is_software() const override { return is_software_; }

    /// Costs nothing if it is current already.
    void make_current() const;
    /// Likewise, for destructors. False if the context is lost.
    [[nodiscard]] bool try_make_current() const noexcept;

    [[nodiscard]] static OpenGlLoader loader();
    [[nodiscard]] OpenGlHost host(std::uint32_t frames_in_flight,
                                  std::uint32_t max_workgroups = ~0U) const;

    /// Whether the renderer may use version 4.5.
    [[nodiscard]] bool is_modern() const { return is_modern_; }
    [[nodiscard]] bool has_clip_control() const { return has_clip_control_; }
    [[nodiscard]] const GpuFeatures& features() const { return features_; }

private:
    void* display_ = nullptr;
    std::shared_ptr<void> context_;
    std::string name_;
    GpuFeatures features_;
    bool is_software_ = false;
    bool is_modern_ = false;
    bool has_clip_control_ = false;
};

/// Throws if OpenGL has an error, in a message that names `action`.
void check_opengl(const char* action);

GLint opengl_limit(GLenum name);

/// A name that OpenGL made when it was first asked for, and that is deleted with its owner. Its
/// context must be current then.
template <auto& generate, auto& destroy>
class OpenGlName {
public:
    OpenGlName() = default;
    OpenGlName(const OpenGlName&) = delete;
    OpenGlName& operator=(const OpenGlName&) = delete;
    ~OpenGlName() {
        if (name_ != 0) destroy(1, &name_);
    }

    GLuint get() {
        if (name_ == 0) generate(1, &name_);
        return name_;
    }

private:
    GLuint name_ = 0;
};

using OpenGlBuffer = OpenGlName<glGenBuffers, glDeleteBuffers>;
using OpenGlTexture = OpenGlName<glGenTextures, glDeleteTextures>;
using OpenGlFramebuffer = OpenGlName<glGenFramebuffers, glDeleteFramebuffers>;
using OpenGlQuery = OpenGlName<glGenQueries, glDeleteQueries>;
using OpenGlVertexArray = OpenGlName<glGenVertexArrays, glDeleteVertexArrays>;

}  // namespace sightline::tools
