// Times the Vulkan culler's whole chain on the synthetic workload, with nothing drawn.
//
//   sightline_bench_gpu [INSTANCES...]
//   sightline_bench_gpu shadows [INSTANCES...]

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <string>

#include "cache_flusher.hpp"
#include "pass_timer.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

using tools::or_throw;

constexpr VkExtent2D full_hd{1920, 1080};
constexpr std::uint32_t max_timestamps = 32;
constexpr std::uint32_t settling_frames = 4;

struct Setting {
    const char* name;
    GpuOptions options;
};

const std::array<Setting, 3> settings{{
    {"leanest", {.layout = DrawLayout::unordered, .tight_tests = false, .counters = false}},
    {"ordered", {.tight_tests = false, .counters = false}},
    {"defaults", {}},
}};

struct Motion {
    bool camera = false;
    bool instances = false;
    Shadows shadows = Shadows::none;
};

enum class Span : std::uint8_t { chain, passes };

double mean(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

class Bench {
public:
    explicit Bench(const tools::VulkanDevice& device)
        : device_(device),
          flusher_(device),
          timestamps_(device, max_timestamps),
          frames_(device.is_software() ? 6 : 104) {}

    void report_pyramid(VkExtent2D size) {
        Workload workload(1);
        VulkanCuller culler = or_throw(VulkanCuller::create(with_pass_timer(device_.host(1)),
                                                            workload.scene(), settings[0].options));
        const std::vector<double> passes =
            time(workload, culler, workload_depth(device_, size), {}, Span::passes);
        std::printf("pyramid at %ux%u: %.1f us\n", size.width, size.height,
                    passes[passes.size() - 2]);
    }

    void report_chain(std::uint32_t instances) {
        Workload workload(instances);
        const tools::Image depth = workload_depth(device_, full_hd);
        for (const Setting& setting : settings) {
            VulkanCuller culler = or_throw(VulkanCuller::create(with_pass_timer(device_.host(1)),
                                                                workload.scene(), setting.options));
            time(workload, culler, depth, {}, Span::chain);  // The upload is still being freed.
            const double moving = time(workload, culler, depth, {.camera = true}, Span::chain)[0];
            const double still = time(workload, culler, depth, {}, Span::chain)[0];
            std::printf("%8u %-8s still %6.1f us, moving %6.1f us; passes apart:", instances,
                        setting.name, still, moving);
            for (const double pass : time(workload, culler, depth, {}, Span::passes))
                std::printf(" %.1f", pass);
            std::printf("\n");
            if (!setting.options.counters) continue;

            const CullCounters counters = culler.report().counters[0];
            std::printf(
                "%8s tested %u, by faces %u, drawn %u; bytes an instance: host %.1f, device %.1f\n",
                "", counters.instances_tested, counters.culled_by_faces,
                counters.drawn_early + counters.drawn_late,
                static_cast<double>(workload.scene().bytes()) / instances,
                static_cast<double>(culler.device_bytes()) / instances);
            const double edited =
                time(workload, culler, depth, {.instances = true}, Span::chain)[0];
            std::printf("%8s 1%% moving: GPU %.1f us, host %.0f us to move, commit and record\n",
                        "", edited, mean(host_times_));
        }
    }

    void report_shadows(std::uint32_t instances) {
        Workload workload(instances);
        const tools::Image depth = workload_depth(device_, full_hd);
        for (const auto& [shadows, name] :
             {std::pair{Shadows::for_the_camera, "readers"},
              std::pair{Shadows::by_its_depth, "depth"}, std::pair{Shadows::cached, "cached"}}) {
            for (const Setting& setting : settings) {
                std::printf("%8u %-8s %-7s ", instances, setting.name, name);
                try {
                    report_views(workload, depth, setting.options, shadows);
                } catch (const std::exception& error) {  // One layout may not fit the device.
                    std::printf("%s\n", error.what());
                }
            }
        }
    }

private:
    void report_views(Workload& workload, const tools::Image& depth, const GpuOptions& options,
                      Shadows shadows) {
        VulkanCuller culler = or_throw(
            VulkanCuller::create(with_pass_timer(device_.host(1)), workload.scene(), options));
        const Motion rest{.shadows = shadows};
        time(workload, culler, depth, rest, Span::chain);
        const double still = time(workload, culler, depth, rest, Span::chain)[0];
        const std::vector<double> passes = time(workload, culler, depth, rest, Span::passes);
        const std::span<const CullCounters> counters = culler.report().counters;
        std::string drawn;
        for (const CullCounters& view : counters) {
            drawn += ' ' + std::to_string(view.drawn_early + view.drawn_late);
        }
        const double moving =
            time(workload, culler, depth, {.camera = true, .shadows = shadows}, Span::chain)[0];
        std::printf(
            "still %6.1f us, moving %6.1f us; host %.0f us, device %.0f MiB; passes apart:", still,
            moving, mean(host_times_), static_cast<double>(culler.device_bytes()) / (1 << 20));
        for (const double pass : passes) std::printf(" %.1f", pass);
        std::printf("\n");
        if (!drawn.empty()) std::printf("%8s drawn in each view:%s\n", "", drawn.c_str());
    }

    // They drop while the GPU waits for a scene to be built and uploaded.
    void raise_clocks() const {
        tools::run_and_wait(device_, [&](VkCommandBuffer commands) {
            for (std::uint32_t i = 0; i < frames_ * 20; ++i) flusher_.record(commands);
        });
    }

    // The mean of each span, in microseconds.
    std::vector<double> time(Workload& workload, VulkanCuller& culler, const tools::Image& depth,
                             Motion motion, Span span) {
        std::vector<std::vector<double>> spans;
        std::vector<View> views;
        host_times_.clear();
        tools::CommandBuffer buffer(device_);
        for (std::uint32_t frame = 0; frame < (motion.instances ? 14 : frames_); ++frame) {
            if (motion.instances) workload.prepare_moves();
            if (frame == settling_frames) raise_clocks();
            VkCommandBuffer commands = buffer.begin();
            timestamps_.reset(commands);
            flusher_.record(commands);
            workload_views(workload_view(depth.desc().extent, motion.camera ? frame : 0),
                           motion.shadows, views);
            const std::vector<VulkanDepth> depths(views.size(), depth.as_depth(depth_layout));

            const auto start = std::chrono::steady_clock::now();
            if (motion.instances) workload.apply_moves();
            timestamps_.write(commands, 0);
            if (span == Span::passes) start_timing_passes(timestamps_, 1);
            or_throw(culler.record_early(commands, views));
            or_throw(culler.record_late(commands, depths));
            if (span != Span::passes) timestamps_.write(commands, 1);
            const std::uint32_t count = span == Span::passes ? stop_timing_passes() - 1 : 1;
            if (frame >= settling_frames)
                host_times_.push_back(std::chrono::duration<double, std::micro>(
                                          std::chrono::steady_clock::now() - start)
                                          .count());

            buffer.submit();
            buffer.wait();
            // Back-off changes the passes. They are reported for the frames that have the most.
            if (frame < settling_frames || count < spans.size()) continue;
            if (count > spans.size()) spans.assign(count, {});
            for (std::uint32_t i = 0; i < count; ++i)
                spans[i].push_back(timestamps_.milliseconds(i, i + 1) * 1000);
        }
        std::vector<double> means(spans.size());
        std::ranges::transform(spans, means.begin(), mean);
        return means;
    }

    const tools::VulkanDevice& device_;
    CacheFlusher flusher_;
    tools::Timestamps timestamps_;
    std::uint32_t frames_;
    std::vector<double> host_times_;
};

void run(std::span<char*> arguments) {
    const tools::VulkanDevice device;
    std::printf("%s\n", device.name().c_str());
    Bench bench(device);
    if (!arguments.empty() && std::string_view(arguments[0]) == "shadows") {
        if (arguments.size() == 1) bench.report_shadows(1'000'000);
        for (const char* argument : arguments.subspan(1))
            bench.report_shadows(static_cast<std::uint32_t>(std::stoul(argument)));
        return;
    }
    bench.report_pyramid(full_hd);
    bench.report_pyramid({3840, 2160});
    if (arguments.empty()) {
        for (const std::uint32_t instances : {10'000, 100'000, 1'000'000, 10'000'000})
            bench.report_chain(instances);
    }
    for (const char* argument : arguments)
        bench.report_chain(static_cast<std::uint32_t>(std::stoul(argument)));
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
