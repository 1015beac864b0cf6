// What a changing scene costs the host's thread with the GPU cullers.

#include <algorithm>
#include <cstdio>
#include <exception>
#include <memory>
#include <string_view>

#include "gpu/host.hpp"
#include "renderer/errors.hpp"
#include "single_edits.hpp"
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

void measure_all_moving(const tools::Device& device) {
    const std::vector<Transform> transforms = scatter(1'000'000, true);
    BuiltScene built = build_scene(transforms);
    const TimedCull cull = make_culler(device, built.scene);
    std::vector<Matrix4> matrices(transforms.size());
    std::vector<Matrix4> copies(transforms.size());
    std::ranges::transform(transforms, matrices.begin(), matrix_of);
    std::array<std::vector<double>, 3> times;
    for (int frame = 0; frame < 15; ++frame) {
        for (Matrix4& matrix : matrices) matrix[12] += 0.1F;
        times[0].push_back(time_of([&] { std::ranges::copy(matrices, copies.begin()); }));
        times[1].push_back(time_of([&] {
            or_throw(
                built.scene.move(built.handles, MatrixArray{std::as_bytes(std::span(matrices))}));
            or_throw(built.scene.commit());
        }));
        times[2].push_back(cull(narrow_view()));
    }
    const double copy = median(times[0]);
    const double moves = median(times[1]);
    const double culler = median(times[2]);
    std::puts("| Copy the matrices, ms | Move and commit | The culler | Its ratio | Both |");
    std::printf("| %.1f | %.1f | %.1f | %.2f | %.2f |\n", copy / 1000, moves / 1000, culler / 1000,
                culler / copy, (moves + culler) / copy);
}

}  // namespace
}  // namespace sightline::bench

int main(int argc, char** argv) {
    using namespace sightline;
    const std::string_view api = argc == 2 ? argv[1] : "";
    if (api != "vulkan" && api != "opengl") {
        std::fputs("Name one API: vulkan opengl\n", stderr);
        return 2;
    }
    try {
        const auto device =
            tools::open_device(api == "vulkan" ? tools::Api::vulkan : tools::Api::opengl);
        bench::measure_single_edits(
            [&](const Scene& scene) { return bench::make_culler(*device, scene); });
        bench::measure_all_moving(*device);
        return 0;
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", error.message());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    return 1;
}
