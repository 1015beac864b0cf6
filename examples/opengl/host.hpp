// An OpenGL 4.5 renderer without a window. It knows nothing of Sightline.
#pragma once

#include <EGL/egl.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <array>
#include <span>
#include <vector>

using Matrix = std::array<float, 16>;  // Column-major.

/// A square that faces +z.
struct Panel {
    float x, y, z, half_side;
};

/// Draws panels, whose pixels are their ids plus 1. Its program and vertex array stay bound.
class Host {
public:
    static constexpr GLsizei size = 256;
    static constexpr GLuint id_binding = 0;

    explicit Host(std::span<const Panel> panels);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    void begin_frame(const Matrix& view, const Matrix& projection) const;
    void draw_all() const;
    [[nodiscard]] std::vector<GLuint> pixels() const;

    GLuint depth_texture = 0;

private:
    void open_context();

    EGLDisplay display_ = EGL_NO_DISPLAY;
    GLsizei panel_count_;
    GLuint all_ids_ = 0;
};
