// Walks past a wall with a row of posters behind it. Each culled frame must equal the unculled one,
// and the wall must hide most of the posters.

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include <sightline/opengl.hpp>

#include "host.hpp"

using namespace sightline;

namespace {

// 90 degrees of view, and depth from -1 at a distance of 1 to 1 at infinity.
constexpr Matrix projection{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -2, 0};

template <typename Value>
Value must(Result<Value> result) {
    if (!result) throw std::runtime_error(result.error().message());
    if constexpr (!std::is_void_v<Value>) return *std::move(result);
}

Scene describe(std::span<const Panel> panels) {
    Scene scene = must(Scene::create());
    const MeshHandle square =
        must(scene.add_mesh({.bounds = Box{{-1, -1, 0}, {1, 1, 0}}, .range = {0, 6}}));
    for (std::uint32_t id = 0; const auto& [x, y, z, half] : panels) {
        const Transform transform{{half, 0, 0, 0, half, 0, 0, 0, 1}, {x, y, z}};
        must(scene.add({.mesh = square, .transform = transform, .id = id++}));
    }
    must(scene.commit());
    return scene;
}

// The exact frame. The host tests with GL_LEQUAL, so it can keep the early depth; with GL_LESS it
// would clear that before it draws colour.
void draw_culled(OpenGlCuller& culler, const Host& host, const Matrix& view_matrix) {
    const auto draw = [&](DrawList list) {
        for (const BucketRange& range : culler.ranges(list)) culler.draw(range, Host::id_binding);
    };
    must(culler.record_early({.view = view_matrix,
                              .projection = projection,
                              .viewport = {0, 0, Host::size, Host::size},
                              .clip = conventions::opengl}));
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw(DrawList::early);
    must(culler.record_late({.texture = host.depth_texture}));
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    draw(DrawList::combined);
    draw(DrawList::see_through);
}

}  // namespace

int main() try {
    std::vector<Panel> panels{{0, 0, -10, 5}};
    for (int x = -20; x < 20; ++x) panels.push_back({static_cast<float>(x), 0, -45, 0.4F});
    const Host host(panels);
    const Scene scene = describe(panels);
    OpenGlCuller culler =
        must(OpenGlCuller::create({.get_proc_address = eglGetProcAddress}, scene));

    for (int step = 0; step < 8; ++step) {
        Matrix view_matrix = identity_matrix;
        view_matrix[12] = -0.5F * static_cast<float>(step);
        host.begin_frame(view_matrix, projection);
        draw_culled(culler, host, view_matrix);
        const std::vector<GLuint> culled = host.pixels();
        host.begin_frame(view_matrix, projection);
        host.draw_all();
        if (host.pixels() != culled) throw std::runtime_error("culling changed the picture");
        if (step > 2 && std::ranges::max(culled) < 2) throw std::runtime_error("no poster shows");
    }

    const CullCounters counters = culler.report().counters[0];
    const std::uint32_t drawn = counters.drawn_early + counters.drawn_late;
    std::printf("The same picture, from %u of %zu panels\n", drawn, panels.size());
    return drawn < panels.size() / 4 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
