#include "query_cost.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>
#include <vector>

#include "renderer/opengl_device.hpp"
#include "renderer/stopwatch.hpp"

namespace sightline::bench {
namespace {

constexpr GLsizei target_side = 1024;

/// Right triangles of `size` in clip space, spread over the target, behind its cleared depth.
constexpr const char* vertex_shader = R"(#version 330 core
uniform float size;
void main() {
    int triangle = gl_VertexID / 3;
    int corner = gl_VertexID % 3;
    vec2 place = fract(vec2(triangle % 4096) * vec2(0.7548777, 0.5698403)) * (2.0 - size) - 1.0;
    gl_Position = vec4(place + size * vec2(corner & 1, corner >> 1), 0.5, 1.0);
})";

struct Times {
    double first_us = 0;  ///< From the first call until the first result is read.
    double all_us = 0;
};

Times time_draws(const std::vector<GLuint>& queries, GLsizei triangles, bool in_queries) {
    glFinish();
    const tools::Stopwatch stopwatch;
    for (const GLuint query : queries) {
        if (in_queries) glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
        glDrawArrays(GL_TRIANGLES, 0, 3 * triangles);
        if (in_queries) glEndQuery(GL_ANY_SAMPLES_PASSED);
    }
    Times times;
    if (!in_queries) glFinish();
    for (const GLuint query : queries) {
        GLuint passed = 0;
        if (in_queries) glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
        if (query == queries.front()) times.first_us = 1000 * stopwatch.milliseconds();
    }
    times.all_us = 1000 * stopwatch.milliseconds();
    return times;
}

Times median_times(int repeats, const std::vector<GLuint>& queries, GLsizei triangles,
                   bool in_queries) {
    std::vector<Times> all(repeats);
    for (Times& times : all) times = time_draws(queries, triangles, in_queries);
    std::ranges::sort(all, {}, &Times::all_us);
    return all[all.size() / 2];
}

}  // namespace

void report_query_costs(int repeats) {
    tools::OpenGlTexture depth;
    tools::OpenGlFramebuffer framebuffer;
    tools::OpenGlVertexArray no_vertices;
    glBindTexture(GL_TEXTURE_2D, depth.get());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, target_side, target_side, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.get());
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth.get(), 0);
    glDrawBuffer(GL_NONE);
    glViewport(0, 0, target_side, target_side);
    glClearDepth(0.25);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_FALSE);
    glBindVertexArray(no_vertices.get());

    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair{GL_VERTEX_SHADER, vertex_shader},
          std::pair{GL_FRAGMENT_SHADER, "#version 330 core\nvoid main() {}"}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glUseProgram(program);

    std::printf(
        "| Queries | Triangles in each | Pixels a side | us a query | us without the query "
        "| us to the first result |\n|--:|--:|--:|--:|--:|--:|\n");
    // Queries, triangles and pixels.
    constexpr std::array<std::array<GLsizei, 3>, 12> cases{{{1, 6, 16},
                                                            {10, 6, 16},
                                                            {100, 6, 16},
                                                            {500, 6, 16},
                                                            {1000, 6, 16},
                                                            {10000, 6, 16},
                                                            {100, 60, 16},
                                                            {100, 600, 16},
                                                            {100, 6000, 16},
                                                            {100, 6, 128},
                                                            {100, 6, 1024},
                                                            {1, 6000, 16}}};
    for (const auto [count, triangles, pixels] : cases) {
        std::vector<GLuint> queries(count);
        glGenQueries(count, queries.data());
        glUniform1f(glGetUniformLocation(program, "size"),
                    2.0F * static_cast<float>(pixels) / target_side);
        const Times bare = median_times(repeats, queries, triangles, false);
        const Times queried = median_times(repeats, queries, triangles, true);
        glDeleteQueries(count, queries.data());
        tools::check_opengl("time queries");
        std::printf("| %d | %d | %d | %.2f | %.2f | %.0f |\n", count, triangles, pixels,
                    queried.all_us / count, bare.all_us / count, queried.first_us);
    }
    glDeleteProgram(program);
}

}  // namespace sightline::bench
