// The program of docs/queries.md: it culls with occlusion queries, and checks each frame.

#include <cstdio>
#include <sightline/opengl_queries.hpp>

#include "host.hpp"

using namespace sightline;

void draw_culled(OpenGlQueryCuller& culler, const Host& host) {
    const View view{host.view_matrix, Host::projection, {0, 0, Host::size, Host::size}};
    host.begin_frame();
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    *culler.draw(view, [&](DrawStage stage, const InstanceList& list) {
        if (stage == DrawStage::occluders) host.draw(list.ids);
    });
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    host.draw(culler.opaque_by_id().ids);
    host.draw(culler.drawn(DrawStage::see_through).ids);
}

int main() {
    Host host;
    Scene scene = *Scene::create();
    const MeshHandle mesh = *scene.add_mesh({.bounds = Box{{-1, -1, 0}, {1, 1, 0}}});
    for (std::uint32_t id = 0; const Matrix& matrix : host.model_matrices) {
        *scene.add({.mesh = mesh, .transform = *Transform::from_matrix(matrix.data()), .id = id++});
    }
    OpenGlQueryCuller culler =
        *OpenGlQueryCuller::create(eglGetProcAddress, scene, {.weigh_costs = false});

    for (int frame = 0; frame < 8; ++frame, host.step_sideways()) {
        *scene.commit();
        draw_culled(culler, host);
        const std::vector culled = host.pixels();
        host.begin_frame();
        host.draw_all();
        if (host.pixels() != culled) return 1;
    }
    std::printf("The same picture, from %zu of %u\n", culler.drawn().ids.size(),
                scene.instance_count());
}
