#include <fmt/core.h>

#include <functional>
#include <vector>

#include "cli/console.hpp"
#include "cli/device_run.hpp"
#include "cli/totals.hpp"
#include "cli/workload.hpp"
#include "renderer/draw_batches.hpp"
#include "renderer/host_culler.hpp"
#include "renderer/stopwatch.hpp"

namespace sightline::cli {
namespace {

using tools::Method;
using tools::Picture;
using tools::ReadBack;
using tools::Renderer;

constexpr std::uint32_t frames_in_flight = 3;
/// Drawing everything is slow, and costs much the same on each frame.
constexpr std::size_t unculled_frame_step = 20;
/// A GPU replays the path for this long to raise its clocks, and as long again to be timed.
constexpr double least_pass_ms = 250;

/// One line of the table.
struct Row {
    std::string_view name;
    Totals counted;
    Totals timed;

    [[nodiscard]] double frame_ms() const { return timed.mean(timed.times.frame_gpu_ms); }
};

class Bench {
public:
    Bench(const Options& options, Workload& workload, const tools::VulkanDevice& device)
        : options_(options), workload_(workload), device_(device) {}

    Row method_row(Method method) {
        Renderer renderer = make_renderer(method, options_.reproject);
        return measure(name_of(method), renderer, method == Method::none ? unculled_frame_step : 1,
                       [&](std::size_t frame, ReadBack read_back) {
                           renderer.submit(workload_.view(frame), Picture::plain_ids, read_back);
                       });
    }

    /// The chosen method's own back end, with occlusion off.
    Row frustum_row() {
        Renderer renderer = make_renderer(back_end());
        return measure("frustum", renderer, 1, [&](std::size_t frame, ReadBack read_back) {
            View view = lossless_view(frame);
            view.occlusion = false;
            renderer.submit(view, Picture::plain_ids, read_back);
        });
    }

    /// Draws only what owns a pixel or shows through to one, and pays nothing for culling.
    Row ideal_row() {
        Renderer renderer = make_renderer(Method::vulkan);
        std::vector<tools::DrawnLists> visible;
        for (std::size_t frame = 0; frame < workload_.frame_count(); ++frame) {
            show_progress("Finding what is visible", frame, workload_.frame_count());
            const tools::IdPicture picture = renderer.draw(lossless_view(frame)).picture;
            visible.push_back(list_instances(workload_.stage(), picture.visible_ids()));
            sort_for_merging(workload_.stage(), visible.back());
        }
        return measure("ideal", renderer, 1, [&](std::size_t frame, ReadBack read_back) {
            renderer.submit_lists(lossless_view(frame), visible[frame], Picture::plain_ids,
                                  read_back);
        });
    }

private:
    using Submit = std::function<void(std::size_t frame, ReadBack)>;

    [[nodiscard]] Method back_end() const {
        const bool on_cpu =
            options_.method() == Method::cpu || options_.method() == Method::frustum;
        return on_cpu ? Method::frustum : Method::vulkan;
    }

    [[nodiscard]] View lossless_view(std::size_t frame) const {
        View view = workload_.view(frame);
        view.min_pixels = 0;
        return view;
    }

    Renderer make_renderer(Method method, bool reproject = false) {
        tools::RendererOptions settings = renderer_options(options_);
        settings.method = method;
        settings.gpu.reprojection = reproject;
        settings.frames_in_flight = frames_in_flight;
        return {device_, workload_.stage(), settings};
    }

    Row measure(std::string_view name, Renderer& renderer, std::size_t step, const Submit& submit) {
        const auto play = [&](ReadBack read_back, Totals& totals) {
            for (std::size_t frame = 0; frame < workload_.frame_count(); frame += step) {
                show_progress(fmt::format("Timing {}", name), frame, workload_.frame_count());
                if (renderer.frames_in_flight() == frames_in_flight) totals.add(renderer.collect());
                submit(frame, read_back);
            }
            while (renderer.frames_in_flight() > 0) totals.add(renderer.collect());
        };
        const auto replay = [&] {
            Totals totals;
            const tools::Stopwatch stopwatch;
            while (stopwatch.milliseconds() < least_pass_ms) play(ReadBack::times, totals);
            return totals;
        };
        // These frames compile the pipelines and upload the scene.
        for (int frame = 0; frame < 2; ++frame) {
            submit(0, ReadBack::times);
            renderer.collect();
        }
        Row row{.name = name};
        play(ReadBack::lists, row.counted);
        if (device_.is_software()) {
            // It runs one command after another, so the read-backs did not disturb the times.
            row.timed = row.counted;
        } else {
            replay();
            row.timed = replay();
        }
        return row;
    }

    const Options& options_;
    Workload& workload_;
    const tools::VulkanDevice& device_;
};

std::string json_line(const Row& row, const Row& ideal) {
    const tools::FrameTimes& times = row.timed.times;
    return fmt::format(
        R"({{"method":"{}","frames":{},"frame_ms":{:.6f},"cull_ms":{:.6f},"cull_gpu_ms":{:.6f},)"
        R"("instances":{:.1f},"triangles":{:.1f},"times_ideal":{:.4f}}})",
        row.name, row.counted.frames, row.frame_ms(), row.timed.mean(times.cull_ms()),
        row.timed.mean(times.cull_gpu_ms),
        row.counted.mean(static_cast<double>(row.counted.instances)),
        row.counted.mean(static_cast<double>(row.counted.triangles)),
        row.frame_ms() / ideal.frame_ms());
}

std::string table_line(const Row& row, const Row& ideal) {
    return fmt::format("{:8} {:10.3f} {:8.2f} {:9.3f} {:>11} {:>14}", row.name, row.frame_ms(),
                       row.frame_ms() / ideal.frame_ms(), row.timed.mean(row.timed.times.cull_ms()),
                       grouped_mean(row.counted.instances, row.counted.frames),
                       grouped_mean(row.counted.triangles, row.counted.frames));
}

}  // namespace

ExitStatus run_bench(const Options& options) {
    Workload workload(options);
    return run_on_device(options, [&](const tools::VulkanDevice& device) {
        Bench bench(options, workload, device);
        const Row ideal = bench.ideal_row();
        const auto print = [&](const Row& row) {
            print_result(options.json ? json_line(row, ideal) : table_line(row, ideal));
        };
        const auto print_if_wanted = [&](Method method) {
            if (options.chosen_method.value_or(method) == method) print(bench.method_row(method));
        };
        if (!options.json) {
            print_result("Method     Frame ms  x ideal   Cull ms   Instances      Triangles");
        }
        print(ideal);
        print_if_wanted(Method::vulkan);
        print_if_wanted(Method::cpu);
        print(bench.frustum_row());
        print_if_wanted(Method::none);
        return ExitStatus::done;
    });
}

}  // namespace sightline::cli
