#include "cli/device_bench.hpp"

#include <algorithm>
#include <limits>

#include "cli/console.hpp"
#include "cli/device_run.hpp"
#include "cli/png.hpp"
#include "cli/verify.hpp"
#include "renderer/draw_batches.hpp"
#include "renderer/host_culler.hpp"
#include "renderer/stopwatch.hpp"

namespace sightline::cli {
namespace {

using tools::Frame;
using tools::Method;
using tools::Picture;
using tools::ReadBack;
using tools::Renderer;

constexpr std::uint32_t frames_in_flight = 3;
/// Drawing everything is slow, and costs much the same on each frame.
constexpr std::size_t most_unculled_frames = 10;
/// A GPU replays the path for this long to raise its clocks, and as long again to be timed.
constexpr double least_pass_ms = 250;
/// In one play of the path, unless that leaves fewer than `most_unculled_frames` frames.
constexpr double most_draw_calls = 4e6;
/// Along the longer side of the report's picture.
constexpr std::uint32_t picture_pixels = 1024;

std::size_t unculled_step(const Workload& workload) {
    return (workload.frame_count() + most_unculled_frames - 1) / most_unculled_frames;
}

/// `replays` is how many times the sample's frame was timed before.
void add_times(Sample& sample, const tools::FrameTimes& times, int replays) {
    const auto add = [&](double& mean, double time) { mean += (time - mean) / (replays + 1); };
    add(sample.frame_ms, times.frame_ms());
    add(sample.cull_ms, times.cull_ms());
    add(sample.cull_gpu_ms, times.cull_gpu_ms);
    add(sample.gpu_ms, times.frame_gpu_ms);
    add(sample.host_ms, times.host_ms);
}

}  // namespace

VisibleSets DeviceBench::find_visible(Method method) {
    tools::RendererOptions settings{.method = method, .frames_in_flight = 1};
    settings.depth_format = workload_.options().depth_format;
    settings.cpu.threads = workload_.options().threads;
    Renderer renderer(device_, workload_.stage(), settings);
    VisibleSets visible;
    for (std::size_t frame = 0; frame < workload_.frame_count(); ++frame) {
        show_progress("Finding what is visible", frame, workload_.frame_count());
        workload_.move_to(frame);
        visible.push_back(renderer.draw(lossless_view(frame)).picture.visible_ids());
    }
    return visible;
}

std::string DeviceBench::draw_picture_png(Method method) {
    show_progress("Drawing the picture");
    View view = lossless_view(0);
    const std::uint32_t longer = std::max(view.viewport.width, view.viewport.height);
    for (std::uint32_t* const side : {&view.viewport.width, &view.viewport.height}) {
        *side = std::max(*side * picture_pixels / longer, 1U);
    }
    return encode_png(make_renderer(method, Drawing::lossless).draw(view, Picture::shaded).rgba,
                      view.viewport);
}

Row DeviceBench::time_ideal(std::string name, const VisibleSets& visible) {
    std::vector<tools::DrawnLists> lists;
    for (const std::vector<std::uint32_t>& ids : visible) {
        sort_for_merging(workload_.stage(),
                         lists.emplace_back(list_instances(workload_.stage(), ids)));
    }
    Renderer renderer = make_renderer(Method::frustum, Drawing::lossless);
    return measure(std::move(name), renderer, 1, [&](std::size_t frame, ReadBack read_back) {
        renderer.submit_lists(lossless_view(frame), lists[frame], Picture::plain_ids, read_back);
    });
}

Row DeviceBench::time_method(Method method, Drawing drawing) {
    std::string name(name_of(method));
    if (drawing == Drawing::sorted) name += "-sorted";
    if (drawing == Drawing::exact) name += "-exact";
    Renderer renderer = make_renderer(method, drawing);
    const std::size_t step = method == Method::none ? unculled_step(workload_) : 1;
    return measure(std::move(name), renderer, step, [&](std::size_t frame, ReadBack read_back) {
        renderer.submit(workload_.view(frame, method), Picture::plain_ids, read_back);
    });
}

Row DeviceBench::time_baseline(std::string name, Method method) {
    Renderer renderer = make_renderer(method, Drawing::lossless);
    return measure(std::move(name), renderer, 1, [&](std::size_t frame, ReadBack read_back) {
        View view = lossless_view(frame);
        view.occlusion = false;
        renderer.submit(view, Picture::plain_ids, read_back);
    });
}

Row DeviceBench::time_one_draw_each(std::string name, Method method, double instances_in_frustum) {
    const bool is_baseline = method == Method::frustum;
    const double calls = instances_in_frustum * static_cast<double>(workload_.frame_count());
    const std::size_t step = is_baseline
                                 ? std::min(static_cast<std::size_t>(calls / most_draw_calls) + 1,
                                            unculled_step(workload_))
                                 : 1;
    Renderer renderer = make_renderer(method, Drawing::one_each);
    const Row row = measure(std::move(name), renderer, step, [&](std::size_t frame, ReadBack back) {
        renderer.submit(is_baseline ? lossless_view(frame) : workload_.view(frame, method),
                        Picture::plain_ids, back);
    });
    // Even with nothing added, this makes the time of the draw calls count toward the frame's.
    return row.with_dearer_draws(workload_.options().draw_ns.value_or(0) / 1e6);
}

Verification DeviceBench::verify(Method method) {
    Renderer renderer = make_renderer(method, Drawing::exact);
    const std::size_t step = unculled_step(workload_);
    Verification verification;
    // The frame before each gives the method a history.
    for (std::size_t frame = step - 1; frame < workload_.frame_count(); frame += step) {
        show_progress("Verifying " + std::string(name_of(method)), frame, workload_.frame_count());
        if (step > 1) {
            workload_.move_to(frame - 1);
            renderer.draw(workload_.view(frame - 1, method), Picture::none, ReadBack::times);
        }
        const tools::Difference difference =
            check_frame(workload_, renderer, method, frame).difference;
        if (difference.pixels > 0 && verification.first_loss.empty()) {
            verification.first_loss = describe(difference, frame, workload_.stage().model());
        }
        verification.differing_pixels += difference.pixels;
        ++verification.frames;
    }
    return verification;
}

Renderer DeviceBench::make_renderer(Method method, Drawing drawing) {
    tools::RendererOptions settings = renderer_options(workload_);
    settings.method = method;
    if (drawing == Drawing::lossless) settings.gpu.reprojection = false;
    settings.gpu.early_near_to_far = drawing == Drawing::sorted;
    settings.colour_in_both_phases = drawing != Drawing::exact;
    settings.one_draw_each = drawing == Drawing::one_each;
    settings.frames_in_flight = frames_in_flight;
    return {device_, workload_.stage(), settings};
}

View DeviceBench::lossless_view(std::size_t frame) const {
    View view = workload_.view(frame, Method::frustum);
    view.min_pixels = 0;
    return view;
}

Row DeviceBench::measure(std::string name, Renderer& renderer, std::size_t step,
                         const Submit& submit) {
    Row row{.name = std::move(name), .api = device_.api()};
    for (std::size_t frame = 0; frame < workload_.frame_count(); frame += step) {
        row.samples.push_back({.frame = frame});
    }
    const std::string work = "Timing " + row.name;
    const auto replay = [&](int replays, double longest_ms) {
        const tools::Stopwatch stopwatch;
        auto next = row.samples.begin();
        const auto collect = [&] { add_times(*next++, renderer.collect().times, replays); };
        for (const Sample& sample : row.samples) {
            if (stopwatch.milliseconds() > longest_ms) break;
            show_progress(work, sample.frame, workload_.frame_count());
            if (renderer.frames_in_flight() == frames_in_flight) collect();
            workload_.move_to(sample.frame);
            submit(sample.frame, ReadBack::times);
        }
        while (renderer.frames_in_flight() > 0) collect();
    };
    // These frames compile the pipelines and upload the scene.
    workload_.move_to(0);
    for (int frame = 0; frame < 2; ++frame) {
        submit(0, ReadBack::times);
        renderer.collect();
    }
    // A software device is timed here, by the clock: its timestamps miss what it does within calls.
    for (Sample& sample : row.samples) {
        show_progress(work, sample.frame, workload_.frame_count());
        workload_.move_to(sample.frame);
        const tools::Stopwatch stopwatch;
        submit(sample.frame, ReadBack::lists);
        const Frame frame = renderer.collect();
        add_times(sample, frame.times, 0);
        sample.frame_ms = stopwatch.milliseconds();
        sample.instances = static_cast<double>(frame.lists.ids().size());
        sample.triangles = static_cast<double>(frame.lists.triangles);
    }
    if (!device_.is_software()) {
        const tools::Stopwatch stopwatch;
        while (stopwatch.milliseconds() < least_pass_ms) replay(0, least_pass_ms);
        const tools::Stopwatch timed;
        for (int replays = 0; timed.milliseconds() < least_pass_ms; ++replays)
            replay(replays, std::numeric_limits<double>::infinity());
    }
    row.culler_bytes = renderer.culler_bytes();
    return row;
}

}  // namespace sightline::cli
