#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/device_run.hpp"
#include "cli/png.hpp"
#include "cli/totals.hpp"
#include "cli/verify.hpp"

namespace sightline::cli {
namespace {

using tools::Picture;

/// Drawing the whole city takes far longer than culling it, so only some frames are checked.
constexpr std::size_t frames_per_check = 20;

ExitStatus walk_and_check(Workload& workload, tools::Renderer& renderer) {
    const tools::Model& model = workload.stage().model();
    Totals totals;
    std::size_t checked_frames = 0;
    std::uint64_t differing_pixels = 0;
    for (std::size_t index = 0; index < workload.frame_count(); ++index) {
        show_progress("Walking through the city", index, workload.frame_count());
        const bool is_checked = index % frames_per_check == 0;
        const auto [frame, difference] =
            is_checked ? check_frame(workload, renderer, workload.options().method(), index)
                       : CheckedFrame{renderer.draw(workload.view(index), Picture::none)};
        totals.add(frame.lists.ids().size(), frame.lists.triangles);
        if (!is_checked) continue;
        if (difference.pixels > 0) print_result(describe(difference, index, model));
        differing_pixels += difference.pixels;
        ++checked_frames;
    }
    print_result(
        fmt::format("Culled a walk of {} frames through a generated city.", totals.frames));
    print_result(totals.describe_savings(model));
    print_result(fmt::format("Compared {} of the frames with no culling: {} differing pixels.",
                             checked_frames, grouped(differing_pixels)));
    return differing_pixels == 0 ? ExitStatus::done : ExitStatus::check_failed;
}

}  // namespace

ExitStatus run_demo() {
    const Options options{.size = {1280, 720}};
    Workload workload(options);
    return run_on_device(options, [&](const tools::Device& device) {
        tools::Renderer renderer(device, workload.stage(), renderer_options(workload));
        const ExitStatus status = walk_and_check(workload, renderer);

        const View view = workload.view(0);
        save_png(options.output, renderer.draw(view, Picture::shaded).rgba, view.viewport);
        print_result("Saved the first frame to " + options.output.string());
        print_result("Try a model of your own with `view FILE` or `verify FILE`, or see `--help`.");
        return status;
    });
}

}  // namespace sightline::cli
