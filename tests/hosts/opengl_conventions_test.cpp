// An OpenGL host that states only its matrices and its viewport, whatever its context's clip
// control, depth range and samples are. Both cullers must find those out, or refuse.

#include <gmock/gmock.h>

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <numeric>
#include <optional>

#include "renderer/matrices.hpp"
#include "renderer/opengl_device.hpp"
#include "sightline/opengl_queries.hpp"

namespace sightline::tests {
namespace {

using testing::HasSubstr;
using tools::or_throw;
using Ids = std::vector<std::uint32_t>;
using Picture = std::vector<float>;

constexpr GLsizei side = 64;

/// Faces the eye, and covers these pixels, from the bottom left of the projection.
struct Panel {
    float left, bottom, right, top;
    float distance;
};

// A wall over the upper half, with a slit that misses the pixels' centres.
constexpr std::array<Panel, 7> panels{{{-9, 32, 40.6F, 70, 10},
                                       {40.95F, 32, 70, 70, 10},
                                       {8, 44, 14, 50, 30},       // Hidden.
                                       {8, 14, 14, 20, 30},       // Its mirror image, in the open.
                                       {18, 44, 24, 50, 9.9F},    // Just before the wall.
                                       {38, 44, 44, 50, 30},      // Behind the slit.
                                       {50, 44, 56, 50, 1.1F}}};  // At the near plane.
constexpr std::uint32_t hidden_panel = 2;
constexpr std::uint32_t behind_the_slit = 5;

Transform transform_of(const Panel& panel) {
    const float pixel = panel.distance * 2 / side;
    return {{(panel.right - panel.left) * pixel, 0, 0, 0, (panel.top - panel.bottom) * pixel, 0, 0,
             0, 1},
            {panel.left * pixel - panel.distance, panel.bottom * pixel - panel.distance,
             -panel.distance}};
}

struct Context {
    GLenum origin = GL_LOWER_LEFT;
    GLenum depth_mode = GL_NEGATIVE_ONE_TO_ONE;
    std::array<double, 2> window{0, 1};
    bool reversed = false;
    GLsizei samples = 0;
    GLenum format = GL_DEPTH_COMPONENT24;
};

std::ostream& operator<<(std::ostream& out, const Context& context) {
    return out << (context.origin == GL_UPPER_LEFT ? "upper left, " : "")
               << (context.depth_mode == GL_ZERO_TO_ONE ? "zero to one, " : "")
               << (context.reversed ? "reversed, " : "") << "depth range " << context.window[0]
               << " to " << context.window[1] << ", " << context.samples << " samples, format "
               << context.format;
}

std::vector<Context> every_context() {
    std::vector<Context> all;
    for (unsigned bits = 0; bits < 32; ++bits) {
        for (const std::array<double, 2> window :
             {std::array{0.0, 1.0}, {0.1, 1}, {1, 0}, {0.9, 0.4}}) {
            const auto choose = [&](unsigned bit, GLenum unset, GLenum set) {
                return (bits >> bit & 1) != 0 ? set : unset;
            };
            all.push_back({.origin = choose(0, GL_LOWER_LEFT, GL_UPPER_LEFT),
                           .depth_mode = choose(1, GL_NEGATIVE_ONE_TO_ONE, GL_ZERO_TO_ONE),
                           .window = window,
                           .reversed = (bits & 4) != 0,
                           .samples = (bits & 8) != 0 ? 4 : 0,
                           .format = choose(4, GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT32F)});
        }
    }
    return all;
}

constexpr const char* vertex_shader = R"(#version 450
layout(location = 0) in uint id;
layout(location = 0) uniform mat4 projection;
layout(location = 1) uniform vec4 corners[7];
layout(location = 8) uniform float distances[7];
flat out float colour;
void main() {
    vec2 corner = vec2(0x32 >> gl_VertexID & 1, 0x2C >> gl_VertexID & 1);
    vec2 place = mix(corners[id].xy, corners[id].zw, corner) / 32.0 - 1.0;
    gl_Position = projection * vec4(vec3(place, -1.0) * distances[id], 1.0);
    colour = float(1 << 3u * id);
})";

constexpr const char* fragment_shader = R"(#version 450
flat in float colour;
out float picture;
void main() { picture = colour; })";

class OpenGlConventions : public testing::Test {
protected:
    OpenGlConventions() : program_(glCreateProgram()) {
        const MeshHandle square =
            or_throw(scene.add_mesh({.bounds = Box{{0, 0, 0}, {1, 1, 0}}, .range = {0, 6}}));
        or_throw(scene.set_bucket(0, {.indexed = false}));
        for (const auto& [stage, text] :
             {std::pair{GL_VERTEX_SHADER, vertex_shader}, {GL_FRAGMENT_SHADER, fragment_shader}}) {
            const GLuint shader = glCreateShader(stage);
            glShaderSource(shader, 1, &text, nullptr);
            glCompileShader(shader);
            glAttachShader(program_, shader);
            glDeleteShader(shader);
        }
        glLinkProgram(program_);
        glUseProgram(program_);
        for (std::uint32_t id = 0; const Panel& panel : panels) {
            glUniform4f(static_cast<GLint>(1 + id), panel.left, panel.bottom, panel.right,
                        panel.top);
            glUniform1f(static_cast<GLint>(8 + id), panel.distance);
            or_throw(scene.add({.mesh = square, .transform = transform_of(panel), .id = id++}));
        }
        or_throw(scene.commit());
        glBindVertexArray(vertices_.get());
        glVertexAttribIFormat(0, 1, GL_UNSIGNED_INT, 0);
        glVertexBindingDivisor(0, 1);
        glEnable(GL_DEPTH_TEST);
        glViewport(0, 0, side, side);
    }

    void TearDown() override {
        glUseProgram(0);
        glDeleteProgram(program_);
        EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
        EXPECT_THAT(device.take_validation_messages(), testing::IsEmpty());
    }

    void enter(const Context& context) {
        target_.emplace(context.samples, context.format);
        glClipControl(context.origin, context.depth_mode);
        glDepthRange(context.window[0], context.window[1]);
        const bool greater = context.reversed != (context.window[0] > context.window[1]);
        glDepthFunc(greater ? GL_GREATER : GL_LESS);
        glClearDepth(greater ? 0 : 1);
        const auto project = context.depth_mode == GL_ZERO_TO_ONE ? glm::frustumRH_ZO<double>
                                                                  : glm::frustumRH_NO<double>;
        glm::dmat4 projection = project(-1, 1, -1, 1, 1, 100);
        if (context.reversed) {
            for (int column = 2; column < 4; ++column) {
                glm::dvec4& own = projection[column];
                own.z = (context.depth_mode == GL_ZERO_TO_ONE ? own.w : 0) - own.z;
            }
        }
        view = {.projection = tools::to_floats(projection), .viewport = {0, 0, side, side}};
        glUniformMatrix4fv(0, 1, GL_FALSE, view.projection.data());
    }

    static void draw(std::span<const std::uint32_t> ids) {
        glDisableVertexAttribArray(0);
        for (const std::uint32_t id : ids) {
            glVertexAttribI1ui(0, id);
            glDrawArrays(GL_TRIANGLES, 0, 6);
        }
    }

    /// Each pixel is the mean of its samples, and tells how many each panel has.
    template <typename Draw>
    Picture picture_of(Draw draw_frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, target_->framebuffer.get());
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        draw_frame();
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_.framebuffer.get());
        glBlitFramebuffer(0, 0, side, side, 0, 0, side, side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        Picture picture(std::size_t{side} * side);
        glGetTextureImage(resolved_.colour.get(), 0, GL_RED, GL_FLOAT, side * side * 4,
                          picture.data());
        return picture;
    }

    /// `draw_culled` draws a frame, and returns the ids that it found visible.
    template <typename DrawCulled>
    void expect_right_and_tight(const Context& context, DrawCulled draw_culled) {
        Ids ids(panels.size());
        std::iota(ids.begin(), ids.end(), 0);
        const Picture unculled = picture_of([&] { draw(ids); });
        std::erase(ids, behind_the_slit);
        ASSERT_EQ(picture_of([&] { draw(ids); }) == unculled, context.samples == 0)
            << "only samples show through the slit";
        for (int frame = 0; frame < 12; ++frame) {
            ASSERT_TRUE(picture_of([&] { ids = draw_culled(); }) == unculled) << "frame " << frame;
        }
        EXPECT_THAT(ids, testing::Not(testing::Contains(hidden_panel)));
    }

    [[nodiscard]] OpenGlDepth depth() { return {.texture = target_->depth.get()}; }

    tools::OpenGlDevice device{{.validate = true}};
    Scene scene = or_throw(Scene::create());
    View view;

private:
    struct Target {
        Target(GLsizei samples, GLenum depth_format) {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.get());
            const auto attach = [&](GLenum attachment, GLuint texture, GLenum format) {
                glBindTexture(samples == 0 ? GL_TEXTURE_2D : GL_TEXTURE_2D_MULTISAMPLE, texture);
                if (samples == 0) {
                    glTextureStorage2D(texture, 1, format, side, side);
                } else {
                    glTextureStorage2DMultisample(texture, samples, format, side, side, GL_TRUE);
                }
                glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture, 0);
            };
            attach(GL_COLOR_ATTACHMENT0, colour.get(), GL_R32F);
            attach(GL_DEPTH_ATTACHMENT, depth.get(), depth_format);
        }

        tools::OpenGlFramebuffer framebuffer;
        tools::OpenGlTexture colour;
        tools::OpenGlTexture depth;
    };

    GLuint program_;
    tools::OpenGlVertexArray vertices_;
    Target resolved_{0, GL_DEPTH_COMPONENT16};
    std::optional<Target> target_;
};

TEST_F(OpenGlConventions, TheComputeCullerFindsThemOutOrRefuses) {
    OpenGlCuller culler = or_throw(
        OpenGlCuller::create(device.host(1), scene, {.back_off = false, .visible_bits = true}));
    const auto draw_list = [&](DrawList list) {
        glEnableVertexAttribArray(0);
        for (const BucketRange& range : culler.ranges(list)) culler.draw(range, 0);
    };
    const auto refusal = [&]() -> std::string {
        or_throw(culler.record_early(view));
        const Result<void> late = culler.record_late(depth());
        culler.discard_frame();
        return late ? "" : late.error().message();
    };
    for (const Context& context : every_context()) {
        SCOPED_TRACE(context);
        enter(context);
        if (context.origin == GL_UPPER_LEFT) {
            EXPECT_THAT(refusal(), HasSubstr("flipped_y"));
            view.clip.flipped_y = true;
        }
        expect_right_and_tight(context, [&] {
            or_throw(culler.record_early(view));
            draw_list(DrawList::early);
            or_throw(culler.record_late(depth()));
            // Alone, so that history cannot make up for what the late phase lost.
            glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
            draw_list(DrawList::combined);
            Ids visible;
            const std::span<const std::uint32_t> bits = culler.report().visible_bits;
            for (std::uint32_t slot = 0; slot < panels.size() && !bits.empty(); ++slot) {
                if ((bits[0] >> slot & 1) != 0) visible.push_back(slot);
            }
            return visible;
        });
    }
    enter({.window = {0.5, 0.5}});
    EXPECT_THAT(refusal(), HasSubstr("glDepthRange"));
}

TEST_F(OpenGlConventions, TheQueryCullerFindsThemOutOrRefuses) {
    const auto create = [&] {
        return or_throw(OpenGlQueryCuller::create(tools::OpenGlDevice::loader(), scene,
                                                  {.weigh_costs = false}));
    };
    const auto draw_stage = [](DrawStage, const InstanceList& list) { draw(list.ids); };
    OpenGlQueryCuller culler = create();
    for (const Context& context : every_context()) {
        SCOPED_TRACE(context);
        enter(context);
        culler = create();
        expect_right_and_tight(context, [&] {
            or_throw(culler.draw(view, draw_stage));
            return Ids(culler.drawn().ids.begin(), culler.drawn().ids.end());
        });
    }
    enter({.window = {0.5, 0.501}});
    const Result<void> drawn = culler.draw(view, draw_stage);
    ASSERT_FALSE(drawn);
    EXPECT_THAT(drawn.error().message(), HasSubstr("glDepthRange"));
}

}  // namespace
}  // namespace sightline::tests
