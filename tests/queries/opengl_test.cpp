// What the OpenGL device promises its host. tests/suite checks its pictures.

#include <gmock/gmock.h>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "renderer/opengl_device.hpp"
#include "sightline/opengl_queries.hpp"

namespace sightline::tests {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using tools::or_throw;

constexpr GLsizei side = 16;
constexpr auto draw_nothing = [](DrawStage, const InstanceList&) {};

template <typename Value>
std::string message_of(const Result<Value>& result) {
    return result ? "success" : result.error().message();
}

/// With identity matrices, instance 0 lies at a depth of 0.25 and instance 1 at 0.75. The host
/// stands for its drawing by clearing the depth to 0.5.
class OpenGlQueries : public testing::Test {
protected:
    void SetUp() override {
        const MeshHandle box =
            or_throw(scene_.add_mesh({.bounds = Box{{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}}}));
        for (std::uint32_t id = 0; id < 2; ++id) {
            or_throw(
                scene_.add({.mesh = box, .transform = {.position = {0, 0, id - 0.5}}, .id = id}));
        }
        or_throw(scene_.commit());
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.get());
        attach(colour_, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE);
        attach(depth_, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL,
               GL_UNSIGNED_INT_24_8);
        glViewport(0, 0, side, side);
        glClearDepth(0.5);
        glClearColor(0, 1, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    }

    void TearDown() override {
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
        EXPECT_THAT(device_.take_validation_messages(), IsEmpty());
    }

    static void attach(tools::OpenGlTexture& texture, GLenum attachment, GLint format,
                       GLenum layout, GLenum type) {
        glBindTexture(GL_TEXTURE_2D, texture.get());
        glTexImage2D(GL_TEXTURE_2D, 0, format, side, side, 0, layout, type, nullptr);
        glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture.get(), 0);
    }

    OpenGlQueryCuller create(const QueryOptions& options = {.weigh_costs = false}) {
        return or_throw(OpenGlQueryCuller::create(tools::OpenGlDevice::loader(), scene_, options));
    }

    static std::vector<std::uint32_t> drawn_by(const OpenGlQueryCuller& culler) {
        return {culler.drawn().ids.begin(), culler.drawn().ids.end()};
    }

    tools::OpenGlDevice device_{{.validate = true}};
    tools::OpenGlFramebuffer framebuffer_;
    tools::OpenGlTexture colour_;
    tools::OpenGlTexture depth_;
    Scene scene_ = or_throw(Scene::create());
    View view_{.viewport = {0, 0, side, side}, .clip = {DepthRange::minus_one_to_one}};
};

/// Each of these would make a proxy fail, or pass, if it were left on.
constexpr std::array<GLenum, 7> hostile_switches{
    GL_CULL_FACE,          GL_STENCIL_TEST,      GL_POLYGON_OFFSET_FILL, GL_CLIP_DISTANCE3,
    GL_RASTERIZER_DISCARD, GL_PRIMITIVE_RESTART, GL_SAMPLE_MASK};

std::vector<GLint> snapshot() {
    std::vector<GLint> values;
    for (const GLenum name : {GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING, GL_ARRAY_BUFFER_BINDING,
                              GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_DEPTH_FUNC, GL_DEPTH_WRITEMASK,
                              GL_DEPTH_TEST, GL_DEPTH_CLAMP, GL_POLYGON_MODE, GL_COLOR_WRITEMASK}) {
        values.resize(values.size() + 4);
        glGetIntegerv(name, &values[values.size() - 4]);
    }
    for (const GLenum name : hostile_switches) values.push_back(glIsEnabled(name));
    std::array<GLboolean, 4> second_mask{};
    glGetBooleani_v(GL_COLOR_WRITEMASK, 1, second_mask.data());
    values.insert(values.end(), second_mask.begin(), second_mask.end());
    return values;
}

TEST_F(OpenGlQueries, TheHostsStateNeitherMattersNorChanges) {
    tools::OpenGlVertexArray vertex_array;
    tools::OpenGlBuffer buffer;
    glBindVertexArray(vertex_array.get());
    glBindBuffer(GL_ARRAY_BUFFER, buffer.get());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer.get());
    for (const GLenum name : hostile_switches) glEnable(name);
    glCullFace(GL_FRONT_AND_BACK);
    glStencilFunc(GL_NEVER, 0, 0);
    glPolygonOffset(0, 1e9F);
    glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    glDepthFunc(GL_NEVER);
    glColorMaski(1, GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);

    std::vector<GLint> expected = snapshot();
    for (const QueryAlgorithm algorithm : {QueryAlgorithm::improved, QueryAlgorithm::classic}) {
        OpenGlQueryCuller culler = create({.algorithm = algorithm, .weigh_costs = false});
        EXPECT_EQ(snapshot(), expected) << "after create";
        or_throw(culler.draw(view_, [&](DrawStage, const InstanceList&) {
            EXPECT_EQ(snapshot(), expected) << "in the callback";
            glDepthFunc(GL_GREATER);
            expected = snapshot();
        }));
        EXPECT_EQ(snapshot(), expected) << "after draw";
        EXPECT_THAT(drawn_by(culler), ElementsAre(0));
    }

    std::array<GLubyte, 4> colour{};
    GLfloat depth = 0;
    glReadPixels(side / 2, side / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, colour.data());
    glReadPixels(side / 2, side / 2, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    EXPECT_THAT(colour, ElementsAre(0, 255, 0, 255));
    EXPECT_NEAR(depth, 0.5, 1e-6);
}

TEST_F(OpenGlQueries, TheDepthTestFollowsTheView) {
    OpenGlQueryCuller culler = create();
    view_.clip.reversed_depth = true;
    or_throw(culler.draw(view_, draw_nothing));
    EXPECT_THAT(drawn_by(culler), ElementsAre(1));
}

TEST_F(OpenGlQueries, TheDepthFormatIsReadFromTheFramebuffer) {
    // Behind the cleared depth by half a step of 16 bits.
    const MeshHandle flat =
        or_throw(scene_.add_mesh({.bounds = Box{{-1, -1, 1.5e-5F}, {1, 1, 1.5e-5F}}}));
    or_throw(scene_.add({.mesh = flat, .id = 2}));
    or_throw(scene_.commit());
    OpenGlQueryCuller culler = create();
    or_throw(culler.draw(view_, draw_nothing));
    EXPECT_THAT(drawn_by(culler), ElementsAre(0));

    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, 0, 0);
    attach(depth_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_FLOAT);
    glClearDepth(0.5 - 1e-5);
    glClear(GL_DEPTH_BUFFER_BIT);
    or_throw(culler.draw(view_, draw_nothing));
    EXPECT_THAT(drawn_by(culler), ElementsAre(0, 2));
}

TEST_F(OpenGlQueries, MisuseIsNamed) {
    OpenGlQueryCuller culler = create();
    EXPECT_THAT(message_of(culler.draw(view_, DrawCallback{})), HasSubstr("no draw callback"));

    std::string inner;
    or_throw(culler.draw(view_, [&](DrawStage, const InstanceList&) {
        inner = message_of(culler.draw(view_, draw_nothing));
    }));
    EXPECT_THAT(inner, HasSubstr("during a draw"));

    tools::OpenGlQuery query;
    glBeginQuery(GL_SAMPLES_PASSED, query.get());
    EXPECT_THAT(message_of(culler.draw(view_, draw_nothing)), HasSubstr("still active"));
    glEndQuery(GL_SAMPLES_PASSED);

    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, 0, 0);
    EXPECT_THAT(message_of(culler.draw(view_, draw_nothing)), HasSubstr("with a depth buffer"));
    view_.occlusion = false;
    or_throw(culler.draw(view_, draw_nothing));
    EXPECT_EQ(drawn_by(culler).size(), 2U);
}

const GLubyte* GLAPIENTRY old_version(GLenum /*name*/) {
    return reinterpret_cast<const GLubyte*>("3.1 Mesa");
}

TEST_F(OpenGlQueries, TooOldAContextIsToldWhatItLacksAndWhatWouldWork) {
    const OpenGlLoader old = [](const char* name) {
        return name == std::string_view("glGetString")
                   ? reinterpret_cast<OpenGlFunction>(old_version)
                   : nullptr;
    };
    const Result<OpenGlQueryCuller> culler = OpenGlQueryCuller::create(old, scene_);
    ASSERT_FALSE(culler);
    EXPECT_EQ(culler.error().code(), ErrorCode::unsupported);
    EXPECT_THAT(message_of(culler), AllOf(HasSubstr("OpenGL 3.1"),
                                          HasSubstr("GL_ANY_SAMPLES_PASSED"), HasSubstr("'cpu'")));
    EXPECT_THAT(message_of(OpenGlQueryCuller::create(nullptr, scene_)), HasSubstr("loader"));
}

}  // namespace
}  // namespace sightline::tests
