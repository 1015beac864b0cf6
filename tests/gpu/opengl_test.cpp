// What only OpenGL has: the host's state, kinds of texture, fences and old contexts.

#include "fixture.hpp"
#include "opengl_driver.hpp"

namespace sightline::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr GLsizei width = host_lens.width;
constexpr GLsizei height = host_lens.height;

/// Cubes 0 to 9 stand before the wall, and ten more behind it.
class OpenGlGuest : public GpuTest {
protected:
    OpenGlGuest() {
        add_cubes(10, 10);
        add_cubes(10, 60);
    }
    void TearDown() override {
        glDeleteTextures(static_cast<GLsizei>(textures_.size()), textures_.data());
        GpuTest::TearDown();
    }

    static OpenGlDriver& driver(Host& host) { return dynamic_cast<OpenGlDriver&>(host.culler()); }

    /// It is left bound.
    GLuint make_texture(GLenum target) {
        glCreateTextures(target, 1, &textures_.emplace_back());
        glBindTexture(target, textures_.back());
        return textures_.back();
    }

    void fill(const OpenGlDepth& depth, GLint level, double distance, bool layered = false) {
        tools::OpenGlFramebuffer target;
        glBindFramebuffer(GL_FRAMEBUFFER, target.get());
        if (layered) {
            glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth.texture, level,
                                      static_cast<GLint>(depth.layer));
        } else {
            glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth.texture, level);
        }
        const float value = depth_at(view, distance);
        glClearBufferfv(GL_DEPTH, 0, &value);
    }

    void expect_wall_in(Host& host, const OpenGlDepth& depth) {
        driver(host).depth = depth;
        EXPECT_EQ(host.frame(view).visible(), ids_below(10));
    }

private:
    std::vector<GLuint> textures_;
};

std::vector<GLint64> state_of_context(bool has_count_draws) {
    std::vector<GLint64> state;
    const auto note = [&](GLenum name) { glGetInteger64v(name, &state.emplace_back()); };
    for (const GLenum name :
         {GL_CURRENT_PROGRAM, GL_ACTIVE_TEXTURE, GL_SHADER_STORAGE_BUFFER_BINDING,
          GL_DRAW_INDIRECT_BUFFER_BINDING, GL_ARRAY_BUFFER_BINDING}) {
        note(name);
    }
    if (has_count_draws) note(GL_PARAMETER_BUFFER_BINDING);
    for (GLuint slot = 0; slot < 16; ++slot) {
        for (const GLenum name : {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                  GL_SHADER_STORAGE_BUFFER_SIZE}) {
            glGetInteger64i_v(name, slot, &state.emplace_back());
        }
    }
    const auto active = static_cast<GLenum>(state[1]);
    for (const GLenum unit : {GLenum{GL_TEXTURE0}, active}) {
        glActiveTexture(unit);
        for (const GLenum name : {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_MULTISAMPLE,
                                  GL_TEXTURE_BINDING_3D, GL_SAMPLER_BINDING}) {
            note(name);
        }
    }
    return state;
}

TEST_P(OpenGlGuest, TheHostsStateIsPutBackUnlessItDeclines) {
    or_throw(scene.set_bucket(0, {.indexed = false}));
    Host host = make_host();
    host.set_wall(view, 20);
    const bool counts = host.culler().features().draw_count;

    tools::OpenGlBuffer buffer;
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffer.get());
    glBufferData(GL_DRAW_INDIRECT_BUFFER, 4096, nullptr, GL_STATIC_DRAW);
    if (counts) glBindBuffer(GL_PARAMETER_BUFFER, buffer.get());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer.get());
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 5, buffer.get(), 1024, 64);
    tools::OpenGlName<glGenSamplers, glDeleteSamplers> sampler;
    glBindSampler(0, sampler.get());
    glSamplerParameteri(sampler.get(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    for (const GLenum target : {GL_TEXTURE_2D, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_3D})
        make_texture(target);
    glActiveTexture(GL_TEXTURE3);
    const char* source =
        "#version 450\nout gl_PerVertex { vec4 gl_Position; };\n"
        "void main() { gl_Position = vec4(0); }";
    const GLuint program = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &source);
    glUseProgram(program);
    tools::OpenGlVertexArray vertices;
    glBindVertexArray(vertices.get());
    tools::OpenGlFramebuffer target;
    glBindFramebuffer(GL_FRAMEBUFFER, target.get());
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, driver(host).depth.texture, 0);

    const std::vector<GLint64> before = state_of_context(counts);
    EXPECT_EQ(host.frame(view).visible(), ids_below(10));
    tools::OpenGlQuery primitives;
    glBeginQuery(GL_PRIMITIVES_GENERATED, primitives.get());
    driver(host).culler->draw(host.culler().ranges(DrawList::combined, 0).front(), 0, {GL_LINES});
    glEndQuery(GL_PRIMITIVES_GENERATED);
    GLuint lines = 0;
    glGetQueryObjectuiv(primitives.get(), GL_QUERY_RESULT, &lines);
    EXPECT_EQ(lines, 10 * 36 / 2);
    EXPECT_EQ(state_of_context(counts), before);

    glDeleteProgram(program);
    EXPECT_EQ(host.frame(view).visible(), ids_below(10));
    EXPECT_EQ(tools::opengl_limit(GL_CURRENT_PROGRAM), 0);

    driver(host).host.restore_state = false;
    or_throw(host.culler().create(scene, usual_options));
    EXPECT_EQ(host.frame(view).visible(), ids_below(10));
    EXPECT_NE(tools::opengl_limit(GL_CURRENT_PROGRAM), 0);
    glUseProgram(0);
}

TEST_P(OpenGlGuest, ADepthIsReadWhateverItsFormatAndParameters) {
    Host host = make_host();
    for (const GLenum format : {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8}) {
        SCOPED_TRACE(format);
        // Its filter asks for mip levels that it lacks.
        const GLuint texture = make_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 1, static_cast<GLint>(format), width, height, 0,
                     GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
        const std::array<std::pair<GLenum, GLint>, 4> parameters{
            {{GL_TEXTURE_BASE_LEVEL, 1},
             {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
             {GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX},
             {GL_TEXTURE_SWIZZLE_R, GL_ONE}}};
        for (const auto& [name, value] : parameters) glTextureParameteri(texture, name, value);
        fill({texture}, 1, 20);
        expect_wall_in(host, {texture});
        for (const auto& [name, value] : parameters) {
            GLint now = 0;
            glGetTextureParameteriv(texture, name, &now);
            EXPECT_EQ(now, value);
        }
    }
}

TEST_P(OpenGlGuest, ALayerOfAnArrayOrAFaceOfACubeIsRead) {
    Host host = make_host();
    for (const GLenum target :
         {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_MULTISAMPLE_ARRAY}) {
        SCOPED_TRACE(target);
        const GLuint texture = make_texture(target);
        if (target == GL_TEXTURE_CUBE_MAP) {
            glTextureStorage2D(texture, 1, GL_DEPTH_COMPONENT32F, width, width);
        } else if (target == GL_TEXTURE_2D_ARRAY) {
            glTextureStorage3D(texture, 1, GL_DEPTH_COMPONENT32F, width, height, 6);
        } else {
            view.samples = 4;
            glTextureStorage3DMultisample(texture, 4, GL_DEPTH_COMPONENT32F, width, height, 6,
                                          GL_TRUE);
        }
        for (std::uint32_t layer = 0; layer < 6; ++layer)
            fill({texture, layer}, 0, layer == 4 ? 20 : 1, true);
        expect_wall_in(host, {texture, 4});
    }
}

TEST_P(OpenGlGuest, ADepthThatCannotBeReadIsRefusedAndTheFrameGoesOn) {
    Host host = make_host();
    host.set_wall(view, 20);
    OpenGlCuller& culler = *driver(host).culler;
    or_throw(host.early(view));
    const auto refusal = [&](const OpenGlDepth& depth) -> std::string {
        const Result<void> result = culler.record_late(depth);
        return result ? "" : result.error().message();
    };
    const auto plain = [&](GLenum target, GLenum format, GLsizei own_width) {
        const GLuint texture = make_texture(target);
        glTextureStorage2D(texture, 1, format, own_width, height);
        return texture;
    };
    EXPECT_THAT(refusal({}), HasSubstr("needs a texture"));
    EXPECT_THAT(refusal({make_texture(GL_TEXTURE_2D)}), HasSubstr("storage"));
    EXPECT_THAT(refusal({plain(GL_TEXTURE_2D, GL_R32F, width)}), HasSubstr("depth format"));
    EXPECT_THAT(refusal({plain(GL_TEXTURE_2D, GL_DEPTH_COMPONENT24, width - 1)}),
                HasSubstr("outside"));
    EXPECT_THAT(refusal({plain(GL_TEXTURE_RECTANGLE, GL_DEPTH_COMPONENT24, width)}),
                HasSubstr("2D"));
    EXPECT_THAT(refusal({driver(host).depth.texture, 1}), HasSubstr("layer"));
    EXPECT_THAT(refusal({make_texture(GL_TEXTURE_2D_ARRAY)}), HasSubstr("immutable"));
    const GLuint multisampled = make_texture(GL_TEXTURE_2D_MULTISAMPLE);
    glTextureStorage2DMultisample(multisampled, 4, GL_DEPTH_COMPONENT24, width, height, GL_TRUE);
    EXPECT_THAT(refusal({multisampled}), HasSubstr("samples"));
    glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    EXPECT_THAT(refusal(driver(host).depth), HasSubstr("minus_one_to_one"));
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);

    or_throw(host.late());
    host.end();
    EXPECT_EQ(host.read()[0].visible(), ids_below(10));
}

TEST_P(OpenGlGuest, TransformsOutsideTheirBufferAreRefused) {
    Host host = make_host();
    for (const TransformLayout& layout :
         {TransformLayout{.count = 513}, {.offset = 4, .count = 512}}) {
        EXPECT_EQ(failure_of(host.early(view, &layout)), ErrorCode::invalid_argument);
    }
    EXPECT_EQ(failure_of(driver(host).culler->record_early(view, {.buffer = 99999, .count = 1})),
              ErrorCode::invalid_argument);
    const TransformLayout whole{.count = 512};
    EXPECT_EQ(host.frame(view, &whole).visible(), ids_below(20));
}

// The host itself never waits here, so the driver may queue all of the frames.
TEST_P(OpenGlGuest, AFrameWaitsOnlyForTheOneWhosePlaceItTakes) {
    Host host = make_host({.frames_in_flight = 3, .spied = true});
    host.set_wall(view, 20);
    for (std::uint32_t frame = 1; frame <= 30; ++frame) {
        add_cubes(1, 10);
        commit();
        host.submit({&view, 1});
        if (frame <= 3) continue;
        EXPECT_EQ(fences_ahead_of_last_wait, 2U);
        const CullCounters counters = host.culler().report().counters[0];
        EXPECT_EQ(counters.drawn_early + counters.drawn_late, 10 + frame - 3);
    }
}

RUN_ON(OpenGlGuest, tools::Api::opengl);

const char* claimed_version = nullptr;

const GLubyte* GLAPIENTRY claim_version(GLenum name) {
    return name == GL_VERSION ? reinterpret_cast<const GLubyte*>(claimed_version)
                              : glGetString(name);
}

OpenGlFunction claiming_loader(const char* name) {
    return std::string_view(name) == "glGetString" ? reinterpret_cast<OpenGlFunction>(claim_version)
                                                   : tools::OpenGlDevice::loader()(name);
}

std::string refusal_by(OpenGlLoader loader) {
    dynamic_cast<const tools::OpenGlDevice&>(plain_device(tools::Api::opengl)).make_current();
    const Scene scene = or_throw(Scene::create());
    const Result<OpenGlCuller> culler = OpenGlCuller::create({.get_proc_address = loader}, scene);
    return culler ? "" : culler.error().message();
}

TEST(OldContext, TheRefusalNamesWhatIsMissingAndTheMethodThatWouldWork) {
    const auto refusal = [](const char* version) {
        claimed_version = version;
        return refusal_by(claiming_loader);
    };
    EXPECT_THAT(refusal("4.4.0"), AllOf(HasSubstr("direct state access"), HasSubstr("'queries'")));
    EXPECT_THAT(refusal("4.1 Metal"), AllOf(HasSubstr("compute shaders"), HasSubstr("'queries'")));
    EXPECT_THAT(refusal("2.1"), AllOf(HasSubstr("compute shaders"), HasSubstr("'cpu'")));
    EXPECT_THAT(refusal("OpenGL ES 3.2"), AllOf(HasSubstr("desktop"), HasSubstr("'cpu'")));
    EXPECT_THAT(refusal(nullptr), HasSubstr("no OpenGL context is current"));
}

TEST(OldContext, TheRealContextIsRefusedOnlyIfItIsOld) {
    const std::string refusal = refusal_by(tools::OpenGlDevice::loader());
    if (epoxy_gl_version() >= 45) {
        EXPECT_EQ(refusal, "");
    } else {
        EXPECT_THAT(refusal, AllOf(HasSubstr("which lacks"), HasSubstr("'queries'")));
    }
}

}  // namespace
}  // namespace sightline::tests
