// Whole frames on the sample paths: SDL3 against Vulkan without count draws, which SDL3 lacks. Both
// draw the exact frame with the same shaders and two frames in flight. SDL3 has no timestamps, so
// the time is the wall's, for a whole path, with the host's recording in it.
//
//     sightline_bench_sdl SCENES_FOLDER [ROUNDS [FRAMES [HEIGHT]]]

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>

#include "loader/camera_path.hpp"
#include "loader/load_model.hpp"
#include "renderer/camera.hpp"
#include "renderer/stage.hpp"
#include "sightline/sdl.hpp"
#include "vulkan_host.hpp"

namespace sightline::bench {
namespace {

using tools::or_throw;

constexpr GpuOptions options{.early_depth_only = true};

struct Setup {
    std::uint32_t rounds = 0;
    tools::VulkanDevice vulkan{{.features = {.multi_draw = true, .first_instance = true}}};
    std::shared_ptr<SDL_GPUDevice> sdl = open_gpu();
};

std::vector<Matrix> placements_of(const tools::Model& model) {
    std::vector<Matrix> placements;
    for (const tools::ModelInstance& instance : model.instances) {
        Matrix& matrix = placements.emplace_back();
        for (std::size_t row = 0; row < 3; ++row) {
            for (std::size_t column = 0; column < 3; ++column) {
                matrix[column * 4 + row] = instance.transform.basis[column * 3 + row];
            }
            matrix[12 + row] = static_cast<float>(instance.transform.position[row]);
        }
    }
    return placements;
}

/// Draws the views, and returns the milliseconds of a frame. `where` gives what draws are recorded
/// into.
template <typename Renderer, typename Culler, typename Depth, typename Where>
double time_path(std::span<const View> views, Renderer& host, Culler& culler, const Depth& depth,
                 Where where) {
    const auto draw = [&](DrawList list) {
        for (const BucketRange& range : culler.ranges(list)) {
            host.bind(static_cast<Material>(tools::kind_of(range.bucket)), range.mirrored);
            culler.draw(host.*where, range, Host::id_slot);
        }
    };
    const auto start = std::chrono::steady_clock::now();
    for (const View& view : views) {
        Camera camera{view.view, view.projection, {}};
        std::ranges::transform(view.origin, camera.eye.begin(),
                               [](double x) { return static_cast<float>(x); });
        host.begin_frame();
        or_throw(culler.record_early(host.commands, view));
        host.begin_pass(camera, Pass::depth);
        draw(DrawList::early);
        host.end_pass();
        or_throw(culler.record_late(host.commands, depth));
        host.begin_pass(camera, Pass::colour);
        draw(DrawList::combined);
        draw(DrawList::see_through);
        host.end_pass();
        host.end_frame();
    }
    // Empty frames wait for the last ones.
    for (std::uint32_t i = 0; i < Host::frames_in_flight; ++i) {
        host.begin_frame();
        host.end_frame();
    }
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    return time.count() / static_cast<double>(views.size());
}

/// Prints the path's row, and returns its ratio.
double compare(const std::string& name, const Setup& setup, tools::Model model,
               std::span<const View> views) {
    tools::Stage stage(std::move(model));
    stage.commit();
    const std::vector<Matrix> placements = placements_of(stage.model());
    const Meshes meshes{stage.positions(), stage.indices(), placements};
    const Viewport& size = views[0].viewport;

    VulkanCuller vulkan_culler = or_throw(
        VulkanCuller::create(setup.vulkan.host(Host::frames_in_flight), stage.scene(), options));
    VulkanTwin vulkan(setup.vulkan, meshes, {size.width, size.height});
    Host sdl(setup.sdl, meshes, size.width, size.height);
    SdlCuller sdl_culler =
        or_throw(SdlCuller::create({sdl.device, Host::frames_in_flight}, stage.scene(), options));
    const SdlDepth depth{sdl.depth, Host::depth_format, size.width, size.height};

    // The first round only compiles and warms up, so it is short.
    std::vector<double> vulkan_ms, sdl_ms;
    for (std::uint32_t round = 0; round <= setup.rounds; ++round) {
        const auto some = round == 0 ? views.last(views.size() / 4 + 1) : views;
        vulkan_ms.push_back(
            time_path(some, vulkan, vulkan_culler, vulkan.depth(), &VulkanTwin::commands));
        sdl_ms.push_back(time_path(some, sdl, sdl_culler, depth, &Host::pass));
    }
    if (vulkan.pixels() != sdl.pixels()) throw std::runtime_error(name + ": the pictures differ");

    const auto median = [](std::vector<double>& times) {
        std::sort(times.begin() + 1, times.end());
        return times[times.size() / 2];
    };
    const double ratio = median(sdl_ms) / median(vulkan_ms);
    std::printf("%-26s %10.3f %10.3f %7.2f\n", name.c_str(), median(vulkan_ms), median(sdl_ms),
                ratio);
    std::fflush(stdout);
    return ratio;
}

void run(const std::filesystem::path& folder, std::uint32_t rounds, std::size_t frames,
         std::uint32_t height) {
    std::ifstream table(folder / "paths.tsv");
    std::string name, scene;
    if (!std::getline(table, name)) throw std::runtime_error(folder.string() + " has no paths.tsv");
    const Setup setup{rounds};
    tools::Lens lens{.width = height * 16 / 9, .height = height};
    std::printf("%s, %u x %u, median of %u rounds\n%-26s %10s %10s %7s\n",
                setup.vulkan.name().c_str(), lens.width, lens.height, rounds, "path", "Vulkan ms",
                "SDL3 ms", "ratio");
    double worst = 0;
    while (table >> name >> scene >> lens.near_distance >> lens.far_distance) {
        std::vector<View> views;
        for (const tools::Pose& pose :
             tools::read_camera_path(folder / "paths" / (name + ".csv"))) {
            if (views.size() < frames) views.push_back(tools::make_view(pose, lens));
        }
        worst = std::max(worst,
                         compare(name, setup, tools::load_model(folder / (scene + ".glb")), views));
    }
    std::printf("The worst ratio is %.2f\n", worst);
}

}  // namespace
}  // namespace sightline::bench

int main(int count, char** arguments) try {
    if (count < 2 || count > 5) {
        throw std::runtime_error(
            "Usage: sightline_bench_sdl SCENES_FOLDER [ROUNDS [FRAMES [HEIGHT]]]");
    }
    const auto number = [&](int index, int otherwise) {
        return static_cast<std::uint32_t>(
            std::max(index < count ? std::stoi(arguments[index]) : otherwise, 1));
    };
    sightline::bench::run(arguments[1], number(2, 3), number(3, 1000000), number(4, 1080));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
