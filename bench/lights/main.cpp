// Times the building of light grids at 1080p, beside the usual way of building them, and then
// the building and the shading together for each size of cluster.
//
//   sightline_bench_lights [LIGHTS...]

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numbers>
#include <random>
#include <string>

#include <every_light.spv.h>
#include <nothing.spv.h>
#include <shade.spv.h>

#include "../gpu/cache_flusher.hpp"
#include "renderer/camera.hpp"
#include "support/compute_pass.hpp"

namespace sightline::bench {
namespace {

using tools::or_throw;
using Vec4 = std::array<float, 4>;
using Record = std::function<void(VkCommandBuffer, std::uint32_t view)>;

constexpr tools::Lens lens{.fov_degrees = 70, .far_distance = 200};
constexpr LightGridDesc lists{.tile_pixels = 64, .slices = 32, .depths = {{0.1F, 200}}};
constexpr std::uint32_t views_in_a_row = 8;
constexpr VkBufferUsageFlags storage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;

struct Workload {
    const char* name;
    double depth_power;  ///< A third spreads lights evenly through the view's volume.
    bool spots = false;
    bool has_baseline = false;
};

constexpr std::array<Workload, 3> workloads{{{"points", 1.0 / 3, false, true},
                                             {"spots", 1.0 / 3, true},
                                             {"points, even in depth", 1, false}}};

std::vector<Light> make_lights(std::uint32_t count, const Workload& workload) {
    std::mt19937 engine;
    const auto between = [&](double low, double high) {
        return low + (high - low) * static_cast<double>(engine()) / std::mt19937::max();
    };
    const auto any = [&](double low, double high) {
        return static_cast<float>(between(low, high));
    };
    const double up = std::tan(lens.fov_degrees * std::numbers::pi / 360);
    const double across = up * lens.width / lens.height;
    std::vector<Light> lights(count);
    for (Light& light : lights) {
        const double depth = lens.far_distance * std::pow(between(0, 1), workload.depth_power);
        light.position = {between(-across, across) * depth, between(-up, up) * depth, -depth};
        light.range = any(2, 8);
        if (!workload.spots) continue;
        light.direction = {any(-1, 1), any(-1, 1), any(-1, 1)};
        light.half_angle = any(0.1, 1.2);
    }
    return lights;
}

Record with_barrier(const tests::ComputePass& pass, std::uint32_t workgroups) {
    return [&pass, workgroups](VkCommandBuffer commands, std::uint32_t) {
        constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
        pass.record(commands, workgroups);
        tools::memory_barrier(commands, {compute, VK_ACCESS_SHADER_WRITE_BIT},
                              {compute, VK_ACCESS_SHADER_READ_BIT});
    };
}

class Bench {
public:
    explicit Bench(const tools::VulkanDevice& device)
        : device_(device),
          flusher_(device),
          timestamps_(device, 2),
          culler_(or_throw(VulkanCuller::create(device.host(1), scene_, {.back_off = false}))),
          wall_(device, {.format = VK_FORMAT_D32_SFLOAT,
                         .extent = {lens.width, lens.height},
                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                  VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}) {
        tools::run_and_wait(device, [&](VkCommandBuffer commands) {
            constexpr float distance = 100;
            const VkClearDepthStencilValue depth{view_.projection[14] / distance -
                                                 view_.projection[10]};
            const VkImageSubresourceRange all{VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};
            wall_.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
            vkCmdClearDepthStencilImage(commands, wall_.handle(), VK_IMAGE_LAYOUT_GENERAL, &depth,
                                        1, &all);
        });
        view_.occlusion = false;
        or_throw(scene_.commit());
    }

    void report_fixed_cost() {
        const tests::ComputePass pass(device_, nothing_spv, 1);
        print_times("a dispatch that does nothing", with_barrier(pass, 1));
        std::printf("\n");
    }

    void report(std::uint32_t count, const Workload& workload) {
        or_throw(scene_.set_lights(make_lights(count, workload)));
        const auto time_grid = [&](const char* name, const LightGridDesc& grid) {
            print_times(name, [&](VkCommandBuffer commands, std::uint32_t view) {
                or_throw(culler_.record_lights(commands, view, grid));
            });
        };
        std::printf("%7u %s:", count, workload.name);
        LightGridDesc masks = lists;
        masks.output = LightOutput::masks;
        time_grid("masks", masks);
        time_grid("lists", lists);
        const LightReport listed = culler_.light_report();
        std::printf(" %u ids, %u overflows;", listed.listed_ids, listed.overflowed_tiles);
        time_grid("default grid", {});
        view_.occlusion = true;
        time_grid("with a wall", {});
        std::printf(" %u hidden;", culler_.light_report().hidden_lights);
        view_.occlusion = false;
        if (workload.has_baseline && count <= 65536) time_baseline(scene_.lights());
        std::printf("\n");
    }

    void report_with_shading(std::uint32_t count, const Workload& workload) {
        or_throw(scene_.set_lights(make_lights(count, workload)));
        constexpr std::uint32_t pixels = lens.width * lens.height;
        const tools::Buffer spheres = spheres_of(scene_.lights());
        const tools::Buffer picture(device_, pixels * sizeof(float), storage,
                                    tools::Memory::device);
        shade_.bind(1, spheres.handle());
        shade_.bind(2, picture.handle());
        const auto time_both = [&](const LightGridDesc& grid) {
            VkBuffer built = VK_NULL_HANDLE;
            const Record build = [&](VkCommandBuffer commands, std::uint32_t view) {
                built = or_throw(culler_.record_lights(commands, view, grid)).buffer;
            };
            const double building = median_time(build, 1, false);
            shade_.bind(0, built);
            std::printf(" %.1f + %.1f;", building,
                        median_time(with_barrier(shade_, pixels / 64), 1, false));
        };
        warm_up();
        std::printf("%7u %s: default", count, workload.name);
        time_both({});
        for (const std::uint32_t tile : {30, 39, 48, 64, 120}) {
            for (const std::uint32_t slices : {32, 64}) {
                std::printf(" %u px x %u", tile, slices);
                time_both({.tile_pixels = tile, .slices = slices});
            }
        }
        std::printf("\n");
    }

private:
    /// A whole number of batches of 64.
    [[nodiscard]] tools::Buffer spheres_of(std::span<const Light> lights) const {
        std::vector<Vec4> spheres((lights.size() + 63) / 64 * 64, {0, 0, 1e9F, 0});
        std::ranges::transform(lights, spheres.begin(), [](const Light& light) {
            const auto& [x, y, z] = light.position;
            return Vec4{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z),
                        light.range};
        });
        return {device_, std::as_bytes(std::span(spheres)), storage};
    }

    void time_baseline(std::span<const Light> lights) {
        const LightGrid grid = or_throw(LightGrid::create(lights, view_, lists));
        const std::uint32_t clusters = grid.size()[0] * grid.size()[1] * grid.size()[2];
        std::vector<Vec4> boxes;
        for (std::uint32_t cluster = 0; cluster < clusters; ++cluster) {
            Vec4 low{1e9F, 1e9F, 1e9F};
            Vec4 high{-1e9F, -1e9F, -1e9F};
            for (const DVec3& corner : grid.corners(cluster)) {
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    low[axis] = std::min(low[axis], static_cast<float>(corner[axis]));
                    high[axis] = std::max(high[axis], static_cast<float>(corner[axis]));
                }
            }
            boxes.insert(boxes.end(), {low, high});
        }
        const std::array buffers{
            tools::Buffer(device_, std::as_bytes(std::span(boxes)), storage), spheres_of(lights),
            tools::Buffer(device_, VkDeviceSize{clusters} * 4096, storage, tools::Memory::device)};
        const tests::ComputePass pass(device_, every_light_spv, buffers.size());
        for (std::uint32_t i = 0; i < buffers.size(); ++i) pass.bind(i, buffers[i].handle());
        print_times("every light", with_barrier(pass, clusters / 64));
    }

    /// The clocks drop while the GPU is idle.
    void warm_up() {
        tools::run_and_wait(device_, [&](VkCommandBuffer commands) {
            for (int i = 0; i < (device_.is_software() ? 1 : 100); ++i) flusher_.record(commands);
        });
    }

    void print_times(const char* name, const Record& work) {
        warm_up();
        const double in_a_row = median_time(work, views_in_a_row, false);
        const double alone = median_time(work, 1, false);
        std::printf(" %s %.1f / %.1f / %.1f;", name, in_a_row, alone, median_time(work, 1, true));
    }

    /// For each view, in microseconds.
    double median_time(const Record& work, std::uint32_t views, bool cold) {
        std::vector<double> times(device_.is_software() ? 1 : 21);
        tools::CommandBuffer buffer(device_);
        for (double& time : times) {
            VkCommandBuffer commands = buffer.begin();
            timestamps_.reset(commands);
            or_throw(culler_.record_early(commands, std::vector(views, view_)));
            or_throw(culler_.record_late(
                commands, std::vector(views, wall_.as_depth(VK_IMAGE_LAYOUT_GENERAL))));
            if (cold) flusher_.record(commands);
            timestamps_.write(commands, 0);
            for (std::uint32_t view = 0; view < views; ++view) work(commands, view);
            timestamps_.write(commands, 1);
            buffer.submit();
            buffer.wait();
            time = timestamps_.milliseconds(0, 1) * 1000 / views;
        }
        std::ranges::sort(times);
        return times[times.size() / 2];
    }

    const tools::VulkanDevice& device_;
    CacheFlusher flusher_;
    tools::Timestamps timestamps_;
    Scene scene_ = or_throw(Scene::create());
    VulkanCuller culler_;
    tools::Image wall_;
    tests::ComputePass shade_{device_, shade_spv, 3};
    View view_ = tools::make_view({.target = {0, 0, -1}}, lens);
};

void run(std::span<char*> arguments) {
    std::vector<std::uint32_t> counts;
    for (const char* argument : arguments) {
        counts.push_back(static_cast<std::uint32_t>(std::stoul(argument)));
    }
    if (counts.empty()) counts = {1024, 4096, 65536};
    const tools::VulkanDevice device;
    std::printf("%s. Microseconds: one of 8 in a row / alone / with cold caches\n",
                device.name().c_str());
    Bench bench(device);
    bench.report_fixed_cost();
    for (const Workload& workload : workloads) {
        for (const std::uint32_t count : counts) bench.report(count, workload);
    }
    std::printf("Building + shading, alone, by the side of a tile and the number of slices\n");
    for (const Workload& workload : workloads) {
        if (workload.spots) continue;
        for (const std::uint32_t count : counts) bench.report_with_shading(count, workload);
    }
}

}  // namespace
}  // namespace sightline::bench

int main(int count, char** arguments) {
    try {
        sightline::bench::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
