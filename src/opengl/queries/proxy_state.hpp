#pragma once

#include <array>
#include <cstddef>

#include "opengl/queries/functions.hpp"

namespace sightline::opengl {

/// Changes OpenGL's state from the host's to what proxies need, and back.
class ProxyState {
public:
    explicit ProxyState(const QueryFunctions& gl);

    /// Does nothing if that state is already set.
    void set(GLuint program, GLuint vertex_array, GLuint vertex_buffer, GLenum depth_test);
    void restore();

private:
    struct Switch {
        GLenum name = 0;
        bool wanted = false;
        bool changed = false;
    };

    void turn(GLenum name, bool on) const;

    /// More than any driver has of either.
    static constexpr std::size_t most_draw_buffers = 16;
    static constexpr std::size_t most_switches = 48;

    const QueryFunctions& gl_;
    std::array<Switch, most_switches> switches_{};
    std::size_t switch_count_ = 0;
    GLuint draw_buffers_ = 0;
    bool is_set_ = false;

    // The host's.
    GLint program_ = 0;
    GLint vertex_array_ = 0;
    GLint vertex_buffer_ = 0;
    GLint depth_test_ = 0;
    GLint depth_mask_ = 0;
    std::array<GLint, 2> polygon_modes_{};  ///< Front and back.
    std::array<std::array<GLboolean, 4>, most_draw_buffers> colour_masks_{};
};

}  // namespace sightline::opengl
