// Walks past a block with a grid of crates behind it. Each culled frame must equal the unculled
// one, and the block must hide most of the crates.

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "culling.hpp"

int main() try {
    std::vector<Cube> cubes{{0, 0, -15, 5}};
    for (int i = 0; i < 400; ++i) {
        const std::div_t place = std::div(i, 20);
        cubes.push_back({static_cast<float>(2 * place.rem - 19),
                         static_cast<float>(2 * place.quot - 19), -40, 0.5F});
    }
    Gpu gpu;
    Host host(gpu, cubes);
    VulkanCuller culler = create_culler(gpu, describe(cubes));

    for (int frame = 0; frame < 4; ++frame) {
        // 90 degrees of view, y down, and depth from 0 at a distance of 1 to 1 at infinity.
        const Camera camera{
            .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, static_cast<float>(-frame), 0, 0, 1},
            .projection = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0}};
        host.begin_frame();
        host.record_unculled(camera);
        const std::vector<std::uint32_t> expected = host.end_frame();
        host.begin_frame();
        record_culled(culler, host, camera);
        if (host.end_frame() != expected) throw std::runtime_error("culling changed the picture");
        if (frame > 0 && std::ranges::max(expected) < 2) throw std::runtime_error("no crate shows");
    }

    const CullCounters counters = culler.report().counters[0];
    const std::uint32_t drawn = counters.drawn_early + counters.drawn_late;
    std::printf("The same picture, from %u of %zu cubes\n", drawn, cubes.size());
    return drawn < cubes.size() / 4 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
