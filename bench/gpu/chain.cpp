#include <algorithm>
#include <cstdio>
#include <numeric>

#include "benchmarks.hpp"
#include "cache_flusher.hpp"
#include "pass_timer.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

using tools::or_throw;

constexpr VkExtent2D full_hd{1920, 1080};
constexpr std::uint32_t max_timestamps = 32;

struct Case {
    const char* name = "";
    GpuOptions options{};
    bool camera_moves = true;
    Change change = Change::none;
    Shadows shadows = Shadows::none;
    VkImageLayout layout = depth_layout;
};

double mean(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

class Bench {
public:
    Bench(const tools::VulkanDevice& device, std::uint32_t instances)
        : device_(device),
          instances_(instances),
          workload_(instances),
          depth_(workload_depth(device, full_hd)),
          flusher_(device),
          timestamps_(device, max_timestamps),
          settling_frames_(device.is_software() ? 3 : 16),
          frames_(device.is_software() ? 2 : 100) {}

    void report(const Case& own) {
        VulkanCuller culler = or_throw(
            VulkanCuller::create(with_pass_timer(device_.host(1)), workload_.scene(), own.options));
        set_layout(own.layout);
        time(culler, own, true);  // The upload is still being freed, and back-off finds its pace.
        const double chain = time(culler, own, false)[0];
        std::uint32_t early = 0;
        std::uint32_t late = 0;
        for (const CullCounters& view : culler.report().counters) {
            early += view.drawn_early;
            late += view.drawn_late;
        }
        std::printf("%8u %-26s %6.1f us; drawn %u + %u; %.0f B an instance; passes:", instances_,
                    own.name, chain, early, late,
                    static_cast<double>(culler.device_bytes()) / instances_);
        for (const double pass : time(culler, own, true)) std::printf(" %.1f", pass);
        std::printf("\n");
    }

private:
    void set_layout(VkImageLayout layout) {
        tools::run_and_wait(device_, [&](VkCommandBuffer commands) {
            depth_.transition(commands, std::exchange(layout_, layout), layout);
        });
    }

    // They drop while the GPU waits for a scene to be built and uploaded.
    void raise_clocks() const {
        tools::run_and_wait(device_, [&](VkCommandBuffer commands) {
            for (std::uint32_t i = 0; i < frames_ * 30; ++i) flusher_.record(commands);
        });
    }

    // The mean of the chain, or of each span between its barriers, in microseconds.
    std::vector<double> time(VulkanCuller& culler, const Case& own, bool by_passes) {
        std::vector<std::vector<double>> spans;
        std::vector<View> views;
        tools::CommandBuffer buffer(device_);
        const std::uint32_t frames = settling_frames_ + (by_passes ? frames_ / 4 + 1 : frames_);
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            workload_.apply(own.change);
            if (frame == settling_frames_ && !by_passes) raise_clocks();
            VkCommandBuffer commands = buffer.begin();
            timestamps_.reset(commands);
            // Several times, since a GPU that mostly waits for the host lowers its clocks.
            for (int i = 0; i < (own.change == Change::none ? 4 : 8); ++i)
                flusher_.record(commands);
            workload_views(workload_view(full_hd, own.camera_moves ? frame : 0), own.shadows,
                           views);
            const std::vector<VulkanDepth> depths(views.size(), depth_.as_depth(own.layout));

            timestamps_.write(commands, 0);
            if (by_passes) start_timing_passes(timestamps_, 1);
            or_throw(culler.record_early(commands, views));
            or_throw(culler.record_late(commands, depths));
            if (!by_passes) timestamps_.write(commands, 1);
            const std::uint32_t count = by_passes ? stop_timing_passes() - 1 : 1;
            buffer.submit();
            buffer.wait();

            // Back-off changes the passes. They are reported for the frames that have the most.
            if (frame < settling_frames_ || count < spans.size()) continue;
            if (count > spans.size()) spans.assign(count, {});
            for (std::uint32_t i = 0; i < count; ++i) {
                spans[i].push_back(timestamps_.milliseconds(i, i + 1) * 1000);
            }
        }
        std::vector<double> means(spans.size());
        std::ranges::transform(spans, means.begin(), mean);
        return means;
    }

    const tools::VulkanDevice& device_;
    std::uint32_t instances_;
    Workload workload_;
    tools::Image depth_;
    VkImageLayout layout_ = depth_layout;
    CacheFlusher flusher_;
    tools::Timestamps timestamps_;
    std::uint32_t settling_frames_;
    std::uint32_t frames_;
};

}  // namespace

void report_chain(const tools::VulkanDevice& device, std::uint32_t instances) {
    constexpr GpuOptions rectangles{.tight_tests = false, .back_off = false};
    Bench bench(device, instances);
    bench.report({.name = "defaults"});
    bench.report({.name = "rectangles", .options = rectangles});
    bench.report({.name = "rectangles, still", .options = rectangles, .camera_moves = false});
    bench.report({.name = "with layout transitions",
                  .layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL});
    bench.report({.name = "an edit in each frame", .change = Change::one_hidden});
    if (instances > 1'000'000) return;
    bench.report({.name = "the same 1% moving", .change = Change::same_hundredth_moves});
    bench.report({.name = "another 1% moving each time", .change = Change::any_hundredth_moves});
}

void report_shadows(const tools::VulkanDevice& device, std::uint32_t instances) {
    Bench bench(device, instances);
    bench.report({.name = "read by the camera", .shadows = Shadows::for_the_camera});
    bench.report({.name = "by the reader's depth", .shadows = Shadows::by_its_depth});
    bench.report({.name = "with no readers", .shadows = Shadows::cached});
}

}  // namespace sightline::bench
