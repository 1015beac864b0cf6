// Follows a camera path through a scene file, or walks past a block with crates behind it. Each
// culled frame must equal the unculled one.
//
//     sdl_example [SCENE PATH.csv [STEP]]

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <string>
#include <tuple>

#include "culling.hpp"

namespace {

constexpr std::uint32_t width = 480, height = 270;
constexpr float aspect = float{width} / height;

// In the order of the culler's lists, so that surfaces at the same depth are settled alike.
void record_unculled(const World& world, Host& host, const Camera& camera) {
    std::vector<std::uint32_t> ids(world.instances.size());
    std::iota(ids.begin(), ids.end(), 0);
    std::ranges::stable_sort(ids, {}, [&](std::uint32_t id) {
        const auto [mesh, mirrored] = world.instances[id];
        return std::tuple(world.meshes[mesh].material, mirrored, mesh);
    });
    host.begin_pass(camera, Pass::colour);
    for (const std::uint32_t id : ids) {
        const World::Mesh& mesh = world.meshes[world.instances[id].mesh];
        host.bind(mesh.material, world.instances[id].mirrored);
        host.draw(mesh.first_index, mesh.index_count, mesh.first_vertex, id);
    }
    host.end_pass();
}

}  // namespace

int main(int count, char** arguments) try {
    if (count == 2 || count > 4)
        throw std::runtime_error("Usage: sdl_example [SCENE PATH.csv [STEP]]");
    const World world = count > 1 ? load_world(arguments[1]) : make_yard();
    std::vector<Camera> path;
    if (count > 1) path = load_path(arguments[2], aspect);
    for (float x = 0; count == 1 && path.size() < 6; x += 0.5F) {
        path.push_back(look_at({x, 0, 0}, {x, 0, -1}, aspect));
    }
    const std::size_t step = count > 3 ? std::max(std::stoul(arguments[3]), 1UL) : 1;

    Host host(open_gpu(), {world.positions, world.indices, world.placements}, width, height);
    sightline::SdlCuller culler = must(sightline::SdlCuller::create(
        {.device = host.device, .frames_in_flight = Host::frames_in_flight}, describe(world),
        {.early_depth_only = true}));

    std::size_t frames = 0, kept = 0, hidden = 0;
    for (std::size_t at = 0; at < path.size(); at += step, ++frames) {
        host.begin_frame();
        record_unculled(world, host, path[at]);
        host.end_frame();
        const std::vector<std::uint32_t> expected = host.pixels();
        host.begin_frame();
        record_culled(culler, host, path[at]);
        host.end_frame();
        if (host.pixels() != expected) throw std::runtime_error("culling changed the picture");
        if (std::ranges::max(expected) == 0) throw std::runtime_error("the picture is empty");

        for (const sightline::CullCounters& counters : culler.report().counters) {
            kept += counters.drawn_early + counters.drawn_late;
            hidden += counters.culled_with_group + counters.culled_by_rectangle +
                      counters.culled_by_faces;
        }
    }
    std::printf(
        "The same picture in %zu frames of %zu instances. Occlusion hid %zu%% of those in view.\n",
        frames, world.instances.size(), hidden * 100 / std::max<std::size_t>(hidden + kept, 1));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
