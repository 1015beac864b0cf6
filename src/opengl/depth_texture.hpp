#pragma once

#include <optional>

#include "opengl/device.hpp"

namespace sightline::opengl {

/// What OpenGL says of a view's depth.
struct DepthTexture {
    OpenGlDepth depth{};
    back_end::DepthClaims claims{};
    DepthSource source{};
    GLenum target = GL_TEXTURE_2D;  ///< As the shaders sample it.
    bool layered = false;
    GLint level = 0;
    GLenum format = 0;
};

/// Throws `Error` unless the view's shaders can read it.
DepthTexture inspect(const Device& device, const OpenGlDepth& depth, std::size_t view,
                     back_end::DepthClaims claims);

/// While it lives, the active texture unit reads the depth, whatever the host set on the texture.
class BoundDepth {
public:
    BoundDepth(const Device& device, const DepthTexture& texture);
    BoundDepth(const BoundDepth&) = delete;
    BoundDepth& operator=(const BoundDepth&) = delete;
    ~BoundDepth();

    /// Copies one texel out and back in. That changes no depth, but makes a driver stop trusting
    /// the coarse depths that it keeps beside them.
    void rewrite_a_texel() const;

private:
    // State that no sampler object overrides.
    struct Parameter {
        GLenum name;
        GLint needed;
        GLint found = 0;
    };

    const Device& device_;
    const DepthTexture& source_;
    std::optional<Owned> layer_;
    GLuint texture_;
    std::array<Parameter, 2> parameters_{
        {{GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT}, {GL_TEXTURE_SWIZZLE_R, GL_RED}}};
};

}  // namespace sightline::opengl
