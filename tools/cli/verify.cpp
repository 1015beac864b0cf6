#include "cli/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/device_run.hpp"
#include "cli/totals.hpp"

namespace sightline::cli {
namespace {

std::string name_instance(std::uint32_t id, const tools::Model& model) {
    constexpr std::size_t longest_name = 80;
    const std::string& name = model.names[model.instances[id].name];
    if (name.empty()) return std::to_string(id);
    return fmt::format("{} \"{}{}\"", id, printable(name.substr(0, longest_name)),
                       name.size() > longest_name ? "..." : "");
}

}  // namespace

tools::Difference check_frame(tools::Renderer& renderer, const View& view,
                              const tools::Frame& frame) {
    return compare(frame.picture,
                   renderer.draw_unculled(view, tools::Picture::ids, frame.lists.levels).picture);
}

std::string describe(const tools::Difference& difference, std::size_t frame,
                     const tools::Model& model) {
    constexpr std::size_t most_names = 8;
    const std::vector<std::uint32_t>& lost = difference.lost;
    std::string text = fmt::format("Frame {}: {} {}.", frame, grouped(difference.pixels),
                                   difference.pixels == 1 ? "pixel differs" : "pixels differ");
    for (std::size_t index = 0; index < std::min(lost.size(), most_names); ++index) {
        text += (index == 0 ? " Lost: instance " : ", ") + name_instance(lost[index], model);
    }
    if (lost.size() > most_names) text += " and " + grouped(lost.size() - most_names) + " more";
    return text;
}

ExitStatus verify_path(Workload& workload, tools::Renderer& renderer, bool json) {
    const tools::Model& model = workload.stage().model();
    Totals totals;
    std::size_t failed_frames = 0;
    for (std::size_t index = 0; index < workload.frame_count(); ++index) {
        show_progress("Verifying", index, workload.frame_count());
        const View view = workload.view(index);
        const tools::Frame frame = renderer.draw(view);
        const tools::Difference difference = check_frame(renderer, view, frame);
        totals.add(frame);
        if (json) {
            print_result(fmt::format(R"({{"frame":{},"differing_pixels":{},"lost":{}}})", index,
                                     difference.pixels, json_array(difference.lost)));
        }
        if (difference.pixels > 0) {
            ++failed_frames;
            (json ? print_note : print_result)(describe(difference, index, model));
        }
    }
    if (!json) {
        print_result(totals.describe_savings(model));
        print_result(failed_frames == 0
                         ? fmt::format("0 differing pixels in {} {}.", grouped(totals.frames),
                                       totals.frames == 1 ? "frame" : "frames")
                         : fmt::format("{} of {} frames differ from the unculled picture.",
                                       grouped(failed_frames), grouped(totals.frames)));
    }
    return failed_frames == 0 ? ExitStatus::done : ExitStatus::check_failed;
}

ExitStatus run_verify(const Options& options) {
    Workload workload(options);
    return run_on_device(options, [&](const tools::VulkanDevice& device) {
        tools::Renderer renderer(device, workload.stage(), renderer_options(options));
        return verify_path(workload, renderer, options.json);
    });
}

}  // namespace sightline::cli
