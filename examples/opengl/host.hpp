// An OpenGL 4.5 renderer without a window. It knows nothing of Sightline.
#pragma once

#include <EGL/egl.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <array>
#include <span>
#include <vector>

using Matrix = std::array<float, 16>;  // Column-major.

/// Draws a wall with a row of posters behind it. Each is a square that faces +z, and its pixels are
/// its id plus 1. The program and the vertex array stay bound, and the depth test is GL_LEQUAL.
class Host {
public:
    static constexpr GLsizei size = 256;  // Of the picture.
    static constexpr GLuint id_binding = 0;
    // 90 degrees of view, and depth from -1 at a distance of 1 to 1 at infinity.
    static constexpr Matrix projection{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0};

    Host();
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    void step_sideways() { view_matrix[12] -= 0.5F; }
    /// Clears the target, and gives the camera to the shader.
    void begin_frame() const;
    void draw(std::span<const GLuint> ids) const;
    void draw_all() const;
    [[nodiscard]] std::vector<GLuint> pixels() const;
    [[nodiscard]] std::vector<float> depths() const;

    std::vector<Matrix> model_matrices;
    Matrix view_matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    GLuint depth_texture = 0;

private:
    void open_context();

    EGLDisplay display_ = EGL_NO_DISPLAY;
    GLuint all_ids_ = 0;
};
