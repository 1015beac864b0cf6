#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/device_run.hpp"
#include "cli/totals.hpp"
#include "cli/workload.hpp"
#include "renderer/host_culler.hpp"

namespace sightline::cli {
namespace {

using tools::Frame;

ExitStatus cull_path(const Options& options, Workload& workload,
                     const std::function<Frame(const View&)>& cull) {
    if (!options.json) print_result("Frame   Instances      Triangles   Cull ms");
    Totals totals;
    for (std::size_t index = 0; index < workload.frame_count(); ++index) {
        show_progress("Culling", index, workload.frame_count());
        const Frame frame = cull(workload.view(index));
        const std::vector<std::uint32_t> visible = frame.lists.ids();
        if (options.json) {
            print_result(
                fmt::format(R"({{"frame":{},"visible":{},"triangles":{},"cull_ms":{:.6f}}})", index,
                            json_array(visible), frame.lists.triangles, frame.times.cull_ms()));
        } else {
            print_result(fmt::format("{:5} {:>11} {:>14} {:9.3f}", index, grouped(visible.size()),
                                     grouped(frame.lists.triangles), frame.times.cull_ms()));
            totals.add(frame);
        }
    }
    if (!options.json) print_result(totals.describe_savings(workload.stage().model()));
    return ExitStatus::done;
}

}  // namespace

ExitStatus run_cull(const Options& options) {
    Workload workload(options);
    tools::RendererOptions settings = renderer_options(options);
    settings.gpu.back_off = false;
    settings.cpu.back_off = false;
    if (settings.method != tools::Method::vulkan) {
        tools::HostCuller culler(workload.stage(), settings.method, settings.cpu);
        return cull_path(options, workload, [&](const View& view) { return culler.cull(view); });
    }
    return run_on_device(options, [&](const tools::VulkanDevice& device) {
        tools::Renderer renderer(device, workload.stage(), settings);
        return cull_path(options, workload, [&](const View& view) {
            return renderer.draw(view, tools::Picture::none);
        });
    });
}

}  // namespace sightline::cli
