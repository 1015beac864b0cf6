// The program of docs/back-ends.md: it tests its back end, culls with it, and checks each frame.

#include <bit>
#include <cstdio>

#include "runner.hpp"

using namespace sightline;

constexpr PlanHost layer{.features = {.multi_draw = true, .first_instance = true},
                         .frames_in_flight = 1};

Scene describe(const Host& host) {
    Scene scene = *Scene::create();
    const MeshHandle mesh =
        *scene.add_mesh({.bounds = Box{{-1, -1, 0}, {1, 1, 0}}, .range = {.first = 0, .count = 6}});
    for (std::uint32_t id = 0; const Matrix& matrix : host.model_matrices) {
        *scene.add({.mesh = mesh, .transform = *Transform::from_matrix(matrix.data()), .id = id++});
    }
    return scene;
}

/// Puts back what the runner changes of the host's state.
void run(Runner& runner, const Plan& plan, const Host& host) {
    GLint program = 0;
    GLint models = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &models);
    *runner.run(plan, {&host.depth_texture, 1});
    glUseProgram(program);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, models);
}

void draw(const PlanCuller& culler, const Runner& runner, DrawList list) {
    const PlanBuffers lists = culler.buffers();
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, runner.buffer(lists.commands));
    for (const BucketRange& range : culler.ranges(list)) {
        for (std::uint32_t i = 0; i < culler.draw_count(range); ++i) {
            const IndirectDraw call = culler.draw(range, i);
            glBindVertexBuffer(Host::id_binding, runner.buffer(lists.ids), GLintptr(call.id_offset),
                               4);
            glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT,
                                        std::bit_cast<void*>(std::uintptr_t(call.command_offset)),
                                        GLsizei(call.commands), GLsizei(call.stride));
        }
    }
}

void draw_culled(PlanCuller& culler, Runner& runner, const Host& host, const View& view) {
    host.begin_frame();
    run(runner, *culler.plan_early({&view, 1}), host);
    draw(culler, runner, DrawList::early);

    const DepthSource depth{.bits = DepthBits::unorm24, .width = Host::size, .height = Host::size};
    run(runner, *culler.plan_late({&depth, 1}), host);
    draw(culler, runner, DrawList::late);
    draw(culler, runner, DrawList::see_through);
}

bool conforms() {
    const Host context;
    RunnerUnderTest runner;
    const ConformanceReport report = *check_conformance(layer, runner);
    std::puts(report.message.c_str());
    return report.passed;
}

int main() {
    if (!conforms()) return 1;

    Host host;
    Scene scene = describe(host);
    PlanCuller culler = *PlanCuller::create(layer, scene, {.back_off = false});
    Runner runner;
    runner.start(culler.programs());
    for (int frame = 0; frame < 8; ++frame, host.step_sideways()) {
        *scene.commit();
        draw_culled(culler, runner, host,
                    {host.view_matrix,
                     Host::projection,
                     {0, 0, Host::size, Host::size},
                     conventions::opengl});
        const std::vector culled = host.pixels();
        host.begin_frame();
        host.draw_all();
        if (host.pixels() != culled) return 1;
    }
    const CullCounters counters = culler.report().counters[0];
    std::printf("The same picture, from %u of %u\n", counters.drawn_early + counters.drawn_late,
                scene.instance_count());
}
