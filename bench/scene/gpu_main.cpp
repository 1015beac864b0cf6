// What streaming costs the host's thread with the GPU cullers.
//
//   bench_scene_gpu vulkan|opengl [FRAMES]

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <string_view>

#include "gpu/host.hpp"
#include "renderer/errors.hpp"
#include "streaming.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

using tools::or_throw;

TimedCull make_culler(const tools::Device& device, const Scene& scene) {
    auto host = std::make_shared<tests::Host>(device, scene, tests::HostDesc{.options = {}});
    return [host](View view) {
        view.viewport = {.width = tests::host_lens.width, .height = tests::host_lens.height};
        view.occlusion = true;
        host->begin();
        const double time = time_of([&] {
            or_throw(host->early(view));
            or_throw(host->late());
        });
        host->end();
        host->culler().read(0);  // Waits for the frame.
        return time;
    };
}

}  // namespace
}  // namespace sightline::bench

int main(int argc, char** argv) {
    using namespace sightline;
    const std::string_view api = argc >= 2 ? argv[1] : "";
    if (api != "vulkan" && api != "opengl") {
        std::fputs("Name one API: vulkan opengl\n", stderr);
        return 2;
    }
    try {
        const auto device =
            tools::open_device(api == "vulkan" ? tools::Api::vulkan : tools::Api::opengl);
        bench::Stream stream{.tile_size = 1000, .frames_a_tile = 1, .occlusion = true, .runs = 2};
        if (argc > 2) stream.frames = static_cast<std::uint32_t>(std::max(2, std::atoi(argv[2])));
        std::puts(bench::stream_headings);
        bench::measure_stream(
            stream, [&](const Scene& scene) { return bench::make_culler(*device, scene); });
        return 0;
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.message());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    return 1;
}
