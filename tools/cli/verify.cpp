#include "cli/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"
#include "cli/device_run.hpp"
#include "cli/totals.hpp"
#include "sightline/check.hpp"

namespace sightline::cli {
namespace {

/// The library's check of a host rasterises the scene in software, which is slow.
constexpr std::size_t frames_per_host_check = 50;

HostReport check_depths(Workload& workload, tools::Renderer& renderer, std::size_t index,
                        const tools::LevelChoices& levels) {
    const Options& options = workload.options();
    const View view = workload.reference_view(index);
    const tools::Frame frame =
        renderer.draw_unculled(view, tools::Picture::ids, levels, tools::ReadBack::surfaces);
    return tools::or_throw(
        check_host(workload.stage().scene(),
                   options.unstated ? with_facts_unstated(view, options.method()) : view,
                   {frame.depths, view.viewport.width, view.viewport.height, view.samples}));
}

std::string json_line(const CheckedFrame& checked, const std::optional<HostReport>& report,
                      std::size_t index, const Options& options) {
    const auto& [frame, difference] = checked;
    std::string text = fmt::format(R"({{"frame":{},"differing_pixels":{},"lost":{})", index,
                                   difference.pixels, json_array(difference.lost));
    if (options.lights) {
        text +=
            fmt::format(R"(,"lights_listed_per_pixel":{:.6f},"lights_reaching_per_pixel":{:.6f})",
                        frame.lights.listed_per_pixel, frame.lights.reaching_per_pixel);
    }
    if (options.shadows) {
        text += fmt::format(R"(,"shadow_draws":{},"shadow_draws_unculled":{})", frame.shadows.draws,
                            frame.shadows.unculled_draws);
    }
    if (report) {
        text += R"(,"mistakes":[)";
        for (const Finding& mistake : report->mistakes) {
            text += (text.back() == '[' ? "" : ",") + json_string(name_of(mistake.fact));
        }
        text += ']';
    }
    return text + '}';
}

/// With all its digits, so that it can be tried alone.
std::string describe_camera(const Shot& shot, const tools::Lens& lens) {
    const auto& [eye, target] = shot.pose;
    return fmt::format(
        "  Its camera is the path row {},{},{},{},{},{} with --size {}x{} {} --near={} --far={}",
        eye[0], eye[1], eye[2], target[0], target[1], target[2], shot.size[0], shot.size[1],
        lens.ortho_height ? fmt::format("--ortho {}", *lens.ortho_height)
                          : fmt::format("--fov {}", shot.fov_degrees),
        lens.near_distance, lens.far_distance);
}

/// Sums over the frames.
struct LightingTotals {
    double listed = 0;
    double reaching = 0;
    std::uint64_t shadow_draws = 0;
    std::uint64_t unculled_shadow_draws = 0;

    void add(const tools::Frame& frame) {
        listed += frame.lights.listed_per_pixel;
        reaching += frame.lights.reaching_per_pixel;
        shadow_draws += frame.shadows.draws;
        unculled_shadow_draws += frame.shadows.unculled_draws;
    }

    void print_means(std::size_t frames, const Options& options) const {
        const auto count = static_cast<double>(frames);
        if (options.lights) {
            print_result(
                fmt::format("The mean pixel listed {:.2f} lights, of which {:.2f} reach it.",
                            listed / count, reaching / count));
        }
        if (options.shadows) {
            print_result(fmt::format("The mean frame drew {} of {} casters into its shadow maps.",
                                     grouped_mean(shadow_draws, frames),
                                     grouped_mean(unculled_shadow_draws, frames)));
        }
    }
};

}  // namespace

CheckedFrame check_frame(Workload& workload, tools::Renderer& renderer, tools::Method method,
                         std::size_t index) {
    const Options& options = workload.options();
    const tools::Picture picture =
        options.lights || options.shadows ? tools::Picture::ids_and_shaded : tools::Picture::ids;
    workload.move_to(index);
    CheckedFrame checked{.frame = renderer.draw(workload.view(index, method), picture)};
    checked.difference =
        compare(checked.frame, renderer.draw_unculled(workload.reference_view(index), picture,
                                                      checked.frame.lists.levels));
    return checked;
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

ExitStatus verify_path(Workload& workload, tools::Renderer& renderer) {
    const Options& options = workload.options();
    const tools::Model& model = workload.stage().model();
    const auto say = options.json ? print_note : print_result;
    Totals totals;
    LightingTotals lighting;
    std::size_t failed_frames = 0;
    std::size_t mistakes = 0;
    for (std::size_t index = 0; index < workload.frame_count(); ++index) {
        show_progress("Verifying", index, workload.frame_count());
        const CheckedFrame checked = check_frame(workload, renderer, options.method(), index);
        totals.add(checked.frame.lists.ids().size(), checked.frame.lists.triangles);
        lighting.add(checked.frame);
        std::optional<HostReport> report;
        if (options.check_host && index % frames_per_host_check == 0) {
            report = check_depths(workload, renderer, index, checked.frame.lists.levels);
            mistakes += report->mistakes.size();
            for (const Finding& mistake : report->mistakes) {
                say(fmt::format("Frame {}: {}", index, mistake.message));
            }
        }
        if (options.json) print_result(json_line(checked, report, index, options));
        if (checked.difference.pixels > 0) {
            ++failed_frames;
            say(describe(checked.difference, index, model));
            if (const Shot* const shot = workload.shot(index))
                say(describe_camera(*shot, workload.lens()));
        }
    }
    if (!options.json) {
        print_result(totals.describe_savings(model));
        lighting.print_means(totals.frames, options);
        if (options.check_host) print_result("Mistakes of the host: " + grouped(mistakes));
        print_result(failed_frames == 0
                         ? fmt::format("0 differing pixels in {} {}.", grouped(totals.frames),
                                       totals.frames == 1 ? "frame" : "frames")
                         : fmt::format("{} of {} frames differ from the unculled picture.",
                                       grouped(failed_frames), grouped(totals.frames)));
    }
    return failed_frames + mistakes == 0 ? ExitStatus::done : ExitStatus::check_failed;
}

ExitStatus run_verify(const Options& options) {
    Workload workload(options);
    return run_on_device(options, [&](const tools::Device& device) {
        tools::Renderer renderer(device, workload.stage(), renderer_options(workload));
        return verify_path(workload, renderer);
    });
}

}  // namespace sightline::cli
