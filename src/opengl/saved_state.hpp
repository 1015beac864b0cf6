#pragma once

#include "opengl/device.hpp"

// Each of these puts back a part of the host's state when it goes out of scope, unless the host
// has turned that off.
namespace sightline::opengl {

class SavedState {
public:
    SavedState(const SavedState&) = delete;
    SavedState& operator=(const SavedState&) = delete;

protected:
    explicit SavedState(const Device& device) : device_(device), restores_(device.restores_state) {}
    ~SavedState() = default;

    const Device& device_;
    bool restores_;
};

/// The program, and the first `slots` shader storage bindings.
class SavedCompute : SavedState {
public:
    SavedCompute(const Device& device, std::size_t slots);
    ~SavedCompute();

private:
    struct Binding {
        GLuint buffer = 0;
        GLintptr offset = 0;
        GLsizeiptr bytes = 0;  ///< 0 for the whole buffer.
    };

    GLuint program_ = 0;
    GLuint slots_;
    std::array<Binding, limits::bindings> bindings_{};
};

/// The active texture unit, and the 2D textures and the sampler of unit 0, which it makes active.
class SavedTextureUnit : SavedState {
public:
    explicit SavedTextureUnit(const Device& device);
    ~SavedTextureUnit();

private:
    GLenum active_ = GL_TEXTURE0;
    GLuint texture_ = 0;
    GLuint multisampled_ = 0;
    GLuint sampler_ = 0;
};

/// The draw indirect and parameter buffers.
class SavedDrawBuffers : SavedState {
public:
    explicit SavedDrawBuffers(const Device& device);
    ~SavedDrawBuffers();

private:
    GLuint commands_ = 0;
    GLuint counts_ = 0;
};

}  // namespace sightline::opengl
