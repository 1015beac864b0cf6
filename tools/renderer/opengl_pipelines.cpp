#include "renderer/opengl_pipelines.hpp"

#include <array>
#include <vector>

#include "renderer/shader_inputs.hpp"

namespace sightline::tools {
namespace {

void attach(GLuint program, GLenum stage, Shader shader, const OpenGlDevice& device) {
    // Without gpu_shader5, `invariant` alone keeps the order of the vertex shader's arithmetic.
    std::vector<const char*> pieces{
        device.is_modern() ? "#version 450 core\n" : "#version 330 core\n",
        device.is_software() ? "#define SPIRV_CROSS_CONSTANT_ID_0 true\n" : ""};
    const ShaderCode code = code_of(shader);
    const std::span text = device.is_modern() ? code.glsl_450 : code.glsl_330;
    pieces.insert(pieces.end(), text.begin(), text.end());

    const GLuint object = glCreateShader(stage);
    glShaderSource(object, static_cast<GLsizei>(pieces.size()), pieces.data(), nullptr);
    glCompileShader(object);
    glAttachShader(program, object);
    glDeleteShader(object);
}

void require_linked(GLuint program) {
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_TRUE) return;
    std::array<char, 1024> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw DeviceError(std::string("could not link a shader of the renderer: ") + log.data());
}

/// GLSL 3.30 cannot state them. The program must be in use.
void set_bindings(GLuint program) {
    for (const auto& [name, binding] :
         {std::pair("View", Binding::view), {"Frame", Binding::frame}}) {
        const GLuint block = glGetUniformBlockIndex(program, name);
        if (block == GL_INVALID_INDEX) continue;
        glUniformBlockBinding(program, block, static_cast<GLuint>(binding));
    }
    auto unit = static_cast<GLint>(Binding::instances);
    for (const char* name :
         {"instances", "lights", "shadow_atlas", "ids", "see_through", "depths"}) {
        glUniform1i(glGetUniformLocation(program, name), unit++);
    }
}

void set_enabled(GLenum capability, bool enabled) {
    enabled ? glEnable(capability) : glDisable(capability);
}

}  // namespace

OpenGlPipelines::~OpenGlPipelines() {
    unbind();  // A program that is in use would outlive its deletion.
    for (const auto& [shaders, program] : programs_) glDeleteProgram(program);
}

GLuint OpenGlPipelines::program(const DrawState& state) {
    GLuint& program = programs_[{state.vertex, state.fragment, state.material}];
    if (program != 0) return program;
    program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, state.vertex, *device_);
    attach(program, GL_FRAGMENT_SHADER, state.fragment, *device_);
    glLinkProgram(program);
    require_linked(program);
    glUseProgram(program);
    set_bindings(program);
    return program;
}

void OpenGlPipelines::unbind() {
    glUseProgram(0);
    bound_.reset();
}

void OpenGlPipelines::bind(const DrawState& state) {
    const auto changes = [&](auto... fields) {
        return !bound_ || (((*bound_).*fields != state.*fields) || ...);
    };
    if (changes(&DrawState::vertex)) {
        for (GLenum plane = 0; plane < clip_plane_count; ++plane) {
            set_enabled(GL_CLIP_DISTANCE0 + plane, state.vertex == Shader::place_clipped);
        }
    }
    if (changes(&DrawState::vertex, &DrawState::fragment, &DrawState::material)) {
        glUseProgram(program(state));
    }
    if (changes(&DrawState::culled_faces, &DrawState::clockwise)) {
        set_enabled(GL_CULL_FACE, state.culled_faces != CulledFaces::none);
        glCullFace(state.culled_faces == CulledFaces::front ? GL_FRONT : GL_BACK);
        glFrontFace(state.clockwise ? GL_CCW : GL_CW);  // OpenGL has row 0 at the bottom.
    }
    if (changes(&DrawState::depth_test, &DrawState::writes_depth)) {
        constexpr std::array<GLenum, 6> functions{GL_ALWAYS, GL_EQUAL, GL_LEQUAL,
                                                  GL_GEQUAL, GL_LESS,  GL_GREATER};
        glDepthFunc(functions[static_cast<std::size_t>(state.depth_test)]);
        glDepthMask(state.writes_depth);
    }
    if (changes(&DrawState::clamps_depth, &DrawState::slope_bias)) {
        set_enabled(GL_DEPTH_CLAMP, state.clamps_depth);
        set_enabled(GL_POLYGON_OFFSET_FILL, state.slope_bias != 0);
        glPolygonOffset(state.slope_bias, 0);
    }
    if (changes(&DrawState::blend)) {
        set_enabled(GL_BLEND, state.blend != Blend::replace);
        glBlendEquation(state.blend == Blend::minimum ? GL_MIN : GL_FUNC_ADD);
        glBlendFunc(GL_ONE, state.blend == Blend::over ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
    }
    bound_ = state;
}

}  // namespace sightline::tools
