// The program of docs/opengl.md: it culls with compute shaders, and checks each frame.

#include <cstdio>
#include <sightline/check.hpp>
#include <sightline/opengl.hpp>

#include "host.hpp"

using namespace sightline;

Scene describe(const Host& host) {
    Scene scene = *Scene::create();
    const MeshHandle mesh =
        *scene.add_mesh({.bounds = Box{{-1, -1, 0}, {1, 1, 0}}, .range = {.first = 0, .count = 6}});
    for (std::uint32_t id = 0; const Matrix& matrix : host.model_matrices) {
        *scene.add({.mesh = mesh, .transform = *Transform::from_matrix(matrix.data()), .id = id++});
    }
    return scene;
}

void draw_culled(OpenGlCuller& culler, const Host& host, const View& view) {
    const auto draw = [&](DrawList list) {
        for (const BucketRange& range : culler.ranges(list)) culler.draw(range, Host::id_binding);
    };
    host.begin_frame();
    *culler.record_early(view);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw(DrawList::early);

    *culler.record_late({.texture = host.depth_texture});
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    draw(DrawList::combined);
    draw(DrawList::see_through);
}

int main() {
    Host host;
    Scene scene = describe(host);
    OpenGlCuller culler = *OpenGlCuller::create({.get_proc_address = eglGetProcAddress}, scene,
                                                {.early_depth_only = true});

    for (int frame = 0; frame < 8; ++frame, host.step_sideways()) {
        *scene.commit();
        const View view{host.view_matrix, Host::projection, {0, 0, Host::size, Host::size}};
        draw_culled(culler, host, view);
        const std::vector culled = host.pixels();

        host.begin_frame();
        host.draw_all();
        const HostReport report = *check_host(scene, view, {host.depths(), Host::size, Host::size});
        for (const Finding& mistake : report.mistakes) std::puts(mistake.message.c_str());
        if (!report.mistakes.empty() || host.pixels() != culled) return 1;
    }
    const CullCounters counters = culler.report().counters[0];
    std::printf("The same picture, from %u of %u\n", counters.drawn_early + counters.drawn_late,
                scene.instance_count());
}
