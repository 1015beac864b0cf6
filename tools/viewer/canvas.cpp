#include "viewer/canvas.hpp"

#include <epoxy/gl.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "renderer/errors.hpp"
#include "renderer/matrices.hpp"
#include "viewer/canvas_shaders.hpp"
#include "viewer/snapshot.hpp"

namespace sightline::viewer {
namespace {

enum TextureUnit : std::uint8_t { picture_unit, depths_unit };

GLuint make_program(const char* vertex_source, const char* fragment_source) {
    const GLuint program = glCreateProgram();
    const auto attach = [&](GLenum stage, const std::array<const char*, 3>& sources) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 3, sources.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    };
    attach(GL_VERTEX_SHADER, {glsl::version, glsl::vertex_common, vertex_source});
    attach(GL_FRAGMENT_SHADER, {glsl::version, glsl::fragment_common, fragment_source});
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) throw tools::DeviceError("the window's OpenGL refused the viewer's shaders");
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "depths"), depths_unit);
    return program;
}

/// Moved by `x` and `y`.
void set_viewport(const Viewport& area, GLint x = 0, GLint y = 0) {
    glViewport(static_cast<GLint>(area.x) + x, y, static_cast<GLsizei>(area.width),
               static_cast<GLsizei>(area.height));
}

void use_program(GLuint program, const View& view) {
    const Matrix4 to_clip =
        tools::to_floats(tools::to_doubles(view.projection) * tools::to_doubles(view.view));
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, to_clip.data());
}

GLuint make_texture(GLint minifying_filter) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, minifying_filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

void fill_texture(GLuint texture, const Viewport& size, GLint stored, GLenum format, GLenum type,
                  const void* pixels) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, stored, static_cast<GLsizei>(size.width),
                 static_cast<GLsizei>(size.height), 0, format, type, pixels);
}

/// OpenGL and ImGui both take a number in the guise of a pointer.
void* as_pointer(std::uintptr_t number) {
    return reinterpret_cast<void*>(number);  // NOLINT(performance-no-int-to-ptr)
}

/// Its attributes are the first vertex's colour, then the positions of `vertices`, in each run of
/// `stride` vertices of the buffer. A longer run than 1 is an instance.
GLuint make_vertex_array(std::size_t stride, std::initializer_list<std::size_t> vertices) {
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    GLuint attribute = 0;
    const auto add = [&](GLint size, GLenum type, std::size_t offset) {
        glVertexAttribPointer(attribute, size, type, GL_TRUE,
                              static_cast<GLsizei>(stride * sizeof(LineVertex)),
                              as_pointer(offset));
        glVertexAttribDivisor(attribute, stride > 1 ? 1 : 0);
        glEnableVertexAttribArray(attribute++);
    };
    add(4, GL_UNSIGNED_BYTE, offsetof(LineVertex, colour));
    for (const std::size_t vertex : vertices) add(3, GL_FLOAT, vertex * sizeof(LineVertex));
    return array;
}

}  // namespace

Canvas::Canvas()
    : picture_program_(make_program(glsl::picture_vertex, glsl::picture_fragment)),
      box_program_(make_program(glsl::box_vertex, glsl::box_fragment)),
      line_program_(make_program(glsl::line_vertex, glsl::line_fragment)),
      picture_(make_texture(GL_NEAREST)),
      depths_(make_texture(GL_NEAREST)),
      inset_(make_texture(GL_LINEAR_MIPMAP_LINEAR)) {
    glGenVertexArrays(1, &no_vertices_);
    glGenBuffers(1, &vertex_buffer_);
    glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer_);
    line_vertices_ = make_vertex_array(1, {0});
    const auto [x, y, z] = Lines::edge_ends;
    box_vertices_ = make_vertex_array(Lines::box_vertices, {0, x, y, z});
}

void Canvas::upload(const Snapshot& snapshot) {
    const Viewport& size = snapshot.view.viewport;
    fill_texture(picture_, size, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE,
                 snapshot.sight().frame.rgba.data());
    if (snapshot.observed &&
        !(uploaded_ && uploaded_->observed && uploaded_->culled == snapshot.culled)) {
        fill_texture(inset_, snapshot.culled->view.viewport, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE,
                     snapshot.culled->frame.rgba.data());
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    const std::vector<LineVertex>& vertices = snapshot.lines.vertices;
    if (vertices.empty()) return;
    fill_texture(depths_, size, GL_R32F, GL_RED, GL_FLOAT, snapshot.sight().frame.depths.data());
    glBindBuffer(GL_ARRAY_BUFFER, vertex_buffer_);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices.size() * sizeof(LineVertex)),
                 vertices.data(), GL_STREAM_DRAW);
}

void Canvas::draw(const std::shared_ptr<const Snapshot>& snapshot, const Viewport& window,
                  float hidden_opacity) {
    glClearColor(0.13F, 0.14F, 0.17F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!snapshot) return;
    if (snapshot != uploaded_) upload(*snapshot);
    uploaded_ = snapshot;
    const auto left = static_cast<std::uint32_t>(std::lround(window.width * snapshot->column()));
    const Viewport pane{left, 0, window.width - left, window.height};
    set_viewport(pane);

    glActiveTexture(GL_TEXTURE0 + depths_unit);
    glBindTexture(GL_TEXTURE_2D, depths_);
    glActiveTexture(GL_TEXTURE0 + picture_unit);
    glBindTexture(GL_TEXTURE_2D, picture_);
    glBindVertexArray(no_vertices_);
    glUseProgram(picture_program_);
    glUniform1i(glGetUniformLocation(picture_program_, "dims_sky"), snapshot->observed.has_value());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (snapshot->lines.vertices.empty()) return;

    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_DEPTH_TEST);
    fill_boxes(*snapshot);
    glDisable(GL_DEPTH_TEST);
    draw_lines(*snapshot, pane, hidden_opacity);
    glDisable(GL_CLIP_DISTANCE0);
}

void Canvas::fill_boxes(const Snapshot& snapshot) const {
    glEnable(GL_CULL_FACE);
    use_program(box_program_, snapshot.view);
    glBindVertexArray(box_vertices_);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 36, static_cast<GLsizei>(snapshot.lines.owners.size()));
    glDisable(GL_CULL_FACE);
}

void Canvas::draw_lines(const Snapshot& snapshot, const Viewport& pane,
                        float hidden_opacity) const {
    const auto draw_range = [&](std::size_t first, std::size_t end, float opacity) {
        glUniform1f(glGetUniformLocation(line_program_, "hidden_opacity"), opacity);
        glDrawArrays(GL_LINES, static_cast<GLint>(first), static_cast<GLsizei>(end - first));
    };
    glEnable(GL_BLEND);
    glEnable(GL_LINE_SMOOTH);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    use_program(line_program_, snapshot.view);
    glBindVertexArray(line_vertices_);

    // The filled boxes have edges of their own, except behind the surfaces.
    const Lines& lines = snapshot.lines;
    const std::size_t filled = lines.owners.size() * Lines::box_vertices;
    const GLint shown_opacity = glGetUniformLocation(line_program_, "shown_opacity");
    glUniform1f(shown_opacity, 0);
    // From the culling camera itself, all that is occluded lies behind a surface.
    const float box_opacity = std::max(hidden_opacity, snapshot.observed ? 0 : 0.25F);
    if (box_opacity > 0) draw_range(0, filled, box_opacity);
    glUniform1f(shown_opacity, 1);
    draw_range(filled, lines.first_on_top, hidden_opacity);
    const float through = std::max(hidden_opacity, 0.35F);
    draw_range(lines.first_on_top, lines.vertices.size(), through);
    // The core profile has no wide lines.
    for (const auto& [x, y] : {std::pair{1, 0}, std::pair{0, 1}}) {
        set_viewport(pane, x, y);
        draw_range(lines.first_bold, lines.vertices.size(), through);
    }
    glDisable(GL_LINE_SMOOTH);
    glDisable(GL_BLEND);
}

void* Canvas::inset() const {
    return as_pointer(inset_);
}

}  // namespace sightline::viewer
