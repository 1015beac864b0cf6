#include "host.hpp"

#include <EGL/eglext.h>

#include <cstdio>
#include <cstdlib>
#include <numeric>

namespace {

constexpr const char* vertex_source = R"(#version 450
layout(location = 0) uniform mat4 view;
layout(location = 1) uniform mat4 projection;
layout(std430, binding = 0) readonly buffer Models { mat4 models[]; };
layout(location = 0) in uint id;
flat out uint colour;
void main() {
    vec3 corner = vec3(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0);
    gl_Position = projection * view * (models[id] * vec4(corner, 1.0));
    colour = id + 1u;
})";

constexpr const char* fragment_source = R"(#version 450
flat in uint colour;
out uint pixel;
void main() { pixel = colour; })";

[[noreturn]] void fail(const char* message) {
    std::fprintf(stderr, "%s\n", message);
    std::_Exit(EXIT_FAILURE);
}

Matrix place_square(float x, float y, float z, float half_side) {
    return {half_side, 0, 0, 0, 0, half_side, 0, 0, 0, 0, 1, 0, x, y, z, 1};
}

GLuint make_buffer(std::span<const std::byte> contents) {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, std::ssize(contents), contents.data(), 0);
    return buffer;
}

GLuint attach_texture(GLenum attachment, GLenum format) {
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, format, Host::size, Host::size);
    glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture, 0);
    return texture;
}

void attach_shader(GLuint program, GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

}  // namespace

void Host::open_context() {
    const auto list_devices =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (list_devices != nullptr) list_devices(devices.size(), devices.data(), &count);
    constexpr std::array version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                 EGL_NONE};
    for (EGLDeviceEXT device : std::span(devices).first(count)) {
        display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (!eglInitialize(display_, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) continue;
        EGLContext context = eglCreateContext(display_, nullptr, nullptr, version.data());
        if (context != nullptr && eglMakeCurrent(display_, nullptr, nullptr, context)) return;
    }
    fail("There is no OpenGL 4.5 device");
}

Host::Host() : model_matrices{place_square(0, 0, -10, 5)} {
    for (int x = -20; x < 20; ++x) {
        model_matrices.push_back(place_square(static_cast<float>(x), 2, -45, 0.4F));
    }
    open_context();
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_texture(GL_COLOR_ATTACHMENT0, GL_R32UI);
    depth_texture = attach_texture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glViewport(0, 0, size, size);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_CULL_FACE);

    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glUseProgram(program);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     make_buffer(std::as_bytes(std::span(model_matrices))));

    constexpr std::array<GLuint, 6> indices{0, 1, 2, 2, 1, 3};
    std::vector<GLuint> ids(model_matrices.size());
    std::iota(ids.begin(), ids.end(), 0);
    all_ids_ = make_buffer(std::as_bytes(std::span(ids)));
    GLuint vertex_array = 0;
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glVertexArrayElementBuffer(vertex_array, make_buffer(std::as_bytes(std::span(indices))));

    // Attribute 0 is the instance's id.
    glEnableVertexArrayAttrib(vertex_array, 0);
    glVertexArrayAttribIFormat(vertex_array, 0, 1, GL_UNSIGNED_INT, 0);
    glVertexArrayAttribBinding(vertex_array, 0, id_binding);
    glVertexArrayBindingDivisor(vertex_array, id_binding, 1);
}

// The context takes its objects with it.
Host::~Host() {
    eglMakeCurrent(display_, nullptr, nullptr, nullptr);
    eglTerminate(display_);
}

void Host::begin_frame() const {
    constexpr std::array<GLuint, 4> nothing{};
    glClearBufferuiv(GL_COLOR, 0, nothing.data());
    glClear(GL_DEPTH_BUFFER_BIT);
    glUniformMatrix4fv(0, 1, GL_FALSE, view_matrix.data());
    glUniformMatrix4fv(1, 1, GL_FALSE, projection.data());
}

void Host::draw(std::span<const GLuint> ids) const {
    glBindVertexBuffer(id_binding, all_ids_, 0, sizeof(GLuint));
    for (const GLuint id : ids) {
        glDrawElementsInstancedBaseInstance(GL_TRIANGLES, 6, GL_UNSIGNED_INT, nullptr, 1, id);
    }
}

void Host::draw_all() const {
    glBindVertexBuffer(id_binding, all_ids_, 0, sizeof(GLuint));
    glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_INT, nullptr,
                            static_cast<GLsizei>(model_matrices.size()));
}

std::vector<GLuint> Host::pixels() const {
    std::vector<GLuint> ids(std::size_t{size} * size);
    glReadPixels(0, 0, size, size, GL_RED_INTEGER, GL_UNSIGNED_INT, ids.data());
    if (glGetError() != GL_NO_ERROR) fail("OpenGL reported an error");
    return ids;
}

std::vector<float> Host::depths() const {
    std::vector<float> values(std::size_t{size} * size);
    glReadPixels(0, 0, size, size, GL_DEPTH_COMPONENT, GL_FLOAT, values.data());
    return values;
}
