#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/device_run.hpp"
#include "cli/png.hpp"
#include "cli/workload.hpp"

namespace sightline::cli {

using tools::Picture;

ExitStatus run_render(const Options& options) {
    Workload workload(options);
    workload.check_frame("--frame", options.frame);
    // The two APIs rasterise lines differently, and may run on different GPUs. So that every method
    // gives the same bytes, what OpenGL has culled is shaded where the other methods are.
    const bool shades_apart = api_of(options.method()) == tools::Api::opengl;
    const View view = workload.view(options.frame);
    tools::RendererOptions settings = renderer_options(workload);
    tools::Frame frame;
    ExitStatus status = run_on_device(options, [&](const tools::Device& device) {
        tools::Renderer renderer(device, workload.stage(), settings);
        for (std::size_t index = 0; index < options.frame; ++index) {
            show_progress("Playing", index, options.frame + 1);
            renderer.draw(workload.view(index), Picture::none, tools::ReadBack::times);
        }
        frame = renderer.draw(view, shades_apart ? Picture::none : Picture::shaded);
        return ExitStatus::done;
    });
    if (shades_apart) {
        settings.method = tools::Method::frustum;
        const auto shade = [&](const tools::Device& device) {
            tools::Renderer renderer(device, workload.stage(), settings);
            renderer.submit_lists(view, std::move(frame.lists), Picture::shaded);
            frame = renderer.collect();
            return ExitStatus::done;
        };
        const auto device = open_device(settings.method, device_options(options));
        status = std::max(status, run_on_device(options, *device, shade));
    }
    save_png(options.output, frame.rgba, view.viewport);
    print_note(fmt::format("Saved frame {} to {}", options.frame, options.output.string()));
    return status;
}

}  // namespace sightline::cli
