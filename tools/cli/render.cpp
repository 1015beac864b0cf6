#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/device_run.hpp"
#include "cli/png.hpp"
#include "cli/workload.hpp"
#include "loader/input_error.hpp"

namespace sightline::cli {

ExitStatus run_render(const Options& options) {
    Workload workload(options);
    if (options.frame >= workload.frame_count()) {
        throw tools::InputError(fmt::format("--frame {}: the path has frames 0 to {}",
                                            options.frame, workload.frame_count() - 1));
    }
    return run_on_device(options, [&](const tools::Device& device) {
        tools::Renderer renderer(device, workload.stage(), renderer_options(workload));
        for (std::size_t index = 0; index < options.frame; ++index) {
            show_progress("Playing", index, options.frame + 1);
            renderer.draw(workload.view(index), tools::Picture::none, tools::ReadBack::times);
        }
        const View view = workload.view(options.frame);
        save_png(options.output, renderer.draw(view, tools::Picture::shaded).rgba, view.viewport);
        print_note(fmt::format("Saved frame {} to {}", options.frame, options.output.string()));
        return ExitStatus::done;
    });
}

}  // namespace sightline::cli
