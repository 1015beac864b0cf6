#include "viewer/frame_maker.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <iterator>

#include "cli/device_run.hpp"
#include "cli/explanation.hpp"
#include "sightline/limits.hpp"
#include "viewer/false_colour.hpp"
#include "viewer/outside.hpp"
#include "viewer/overlay_lines.hpp"

namespace sightline::viewer {
namespace {

using tools::or_throw;
using tools::Picture;
using tools::ReadBack;

/// An isolated instance alone has this layer, so isolating another edits only two.
constexpr std::uint32_t spare_layer = 1U << 30;

tools::RendererOptions renderer_options(const Setup& setup) {
    tools::RendererOptions options = cli::renderer_options(setup.scene->workload);
    options.method = setup.method;
    options.gpu.back_off = setup.back_off;
    options.cpu.back_off = setup.back_off;
    options.queries.weigh_costs = setup.back_off;
    // A second camera looks at all of the scene from outside it.
    const double radius = ball_around(setup.scene->workload.subject()).radius;
    options.haze_distance = std::max(options.haze_distance, static_cast<float>(8 * radius));
    return options;
}

/// Calls `set(id, is_wanted)` for the ids that are in one of the two only.
template <typename Set>
void for_each_change(const std::set<std::uint32_t>& before, const std::set<std::uint32_t>& wanted,
                     const Set& set) {
    std::vector<std::uint32_t> ids;
    std::ranges::set_symmetric_difference(before, wanted, std::back_inserter(ids));
    for (const std::uint32_t id : ids) set(id, wanted.contains(id));
}

void stage_edits(LoadedScene& scene, const Edits& wanted) {
    tools::Stage& stage = scene.workload.stage();
    Edits& staged = scene.staged_edits;
    if (staged == wanted) return;
    for_each_change(staged.hidden, wanted.hidden,
                    [&](std::uint32_t id, bool hidden) { stage.set_hidden(id, hidden); });
    for_each_change(staged.see_through, wanted.see_through, [&](std::uint32_t id, bool on) {
        stage.edit(id, [&](InstanceDesc& desc) { desc.flags.see_through = on; });
    });
    const auto set_layers = [&](std::uint32_t id, std::uint32_t layers) {
        stage.edit(id, [&](InstanceDesc& desc) { desc.layers = layers; });
    };
    if (wanted.isolated && !std::exchange(scene.has_spare_layer, true)) {
        const std::size_t count = stage.placements().size();
        for (std::uint32_t id = 0; id < count; ++id) set_layers(id, ~spare_layer);
    }
    if (staged.isolated) set_layers(*staged.isolated, ~spare_layer);
    if (wanted.isolated) set_layers(*wanted.isolated, ~0U);
    staged = wanted;
    stage.commit();
}

/// `lens_options` give the size, and say whether the near and far distances are fixed.
View view_from(const Camera& camera, const Culling& culling, cli::Options lens_options,
               std::span<const Plane> clip_planes) {
    lens_options.fov_degrees = camera.fov_degrees;
    lens_options.ortho_height = camera.ortho_height;
    const tools::Pose pose = camera.pose();
    const cli::Workload& workload = culling.setup.scene->workload;
    // Zooming in on a detail brings the target close.
    const double greatest_near =
        std::min(workload.greatest_near(), glm::distance(camera.eye, camera.target) / 100);
    View view = tools::make_view(
        pose, cli::fit_lens(lens_options, workload.bounds(), {&pose, 1}, greatest_near));
    view.clip_planes = clip_planes;
    if (culling.edits.isolated) view.layers = spare_layer;
    return view;
}

std::shared_ptr<CulledFrame> draw_culled(tools::Renderer& renderer, const Culling& culling,
                                         bool has_history) {
    auto culled = std::make_shared<CulledFrame>();
    for (const Section& section : culling.sections) culled->clip_planes.push_back(section.plane());
    cli::Options options = culling.setup.scene->options;
    options.size = culling.size;
    culled->view = view_from(culling.camera, culling, options, culled->clip_planes);
    if (culling.setup.method != tools::Method::none) culled->view.min_pixels = options.min_pixels;
    renderer.set_lighting(culling.lighting);
    // The first picture should give the counts of a running renderer.
    std::optional<CpuCounters> working;
    for (int frame = 0; !has_history && frame < settling_frames; ++frame) {
        const auto counters =
            renderer.draw(culled->view, Picture::none, ReadBack::times).counters.cpu;
        if (counters && counters->boxes_tested > 0) working = counters;
    }
    culled->frame = renderer.draw(culled->view, Picture::shaded, ReadBack::surfaces);
    if (working) culled->frame.counters.cpu = working;
    culled->ids = culled->frame.lists.ids();
    culled->culler_bytes = renderer.culler_bytes();
    apply_false_colour(*culled, culling, renderer.cpu_culler());
    return culled;
}

/// The CPU culler repeats its result for a view that has not changed, and then counts no work.
void keep_cpu_counters(CulledFrame& culled, const CulledFrame& last) {
    std::optional<CpuCounters>& counters = culled.frame.counters.cpu;
    if (counters && counters->boxes_tested == 0 && !counters->backed_off &&
        culled.ids == last.ids) {
        counters = last.frame.counters.cpu;
    }
}

void tell_explainer(Explainer& explainer, const CulledFrame& culled, tools::Method method) {
    View view = culled.view;
    view.occlusion = method != tools::Method::frustum && method != tools::Method::none;
    or_throw(explainer.set_view(view, {.ids = culled.ids}));
}

std::optional<std::uint32_t> pick(tools::Renderer& renderer, const Snapshot& shown,
                                  const Spot& spot) {
    if (spot.pane == shown.main_pane()) {
        if (const std::optional<std::uint32_t> id = box_at(shown, spot.place)) return id;
    }
    const Sight sight = shown.sight(spot.pane);
    const auto [x, y] = sight.pixel_at(spot.place);
    return renderer.pick(sight.view, shown.culled->frame.lists, x, y);
}

/// Draws the culling camera's lists from outside, and first settles what `outside` leaves open.
Observed observe(tools::Renderer& renderer, const Culling& culling, Outside& outside,
                 const Amount& in_frustum, Snapshot& snapshot) {
    const tools::WorldBounds& subject = culling.setup.scene->workload.subject();
    const Sight sight = snapshot.sight(Pane::camera);
    const auto [width, height] = culling.size;
    const double pane_width = std::max(std::round(width * (1 - outside.column)), 1.0);
    const cli::Options lens_options{.size = {static_cast<std::uint32_t>(pane_width), height}};

    Observed observed{.in_frustum = in_frustum};
    std::vector<Plane>& planes = snapshot.clip_planes = snapshot.culled->clip_planes;
    if (!outside.cutaway) {
        outside.cutaway = suits_cutaway(culling.camera, sight, subject,
                                        snapshot.culled->ids.size() < in_frustum.instances);
    }
    if (*outside.cutaway && planes.size() < limits::clip_planes) {
        observed.ceiling = cutaway_height(culling.camera, subject);
        planes.push_back({{0, -1, 0}, *observed.ceiling});
    }
    if (!outside.camera) {
        outside.camera =
            look_on(culling.camera, sight, subject, observed.ceiling, pane_width / height);
    }
    observed.camera = *outside.camera;
    snapshot.view = view_from(observed.camera, culling, lens_options, planes);
    renderer.submit_lists(snapshot.view, snapshot.culled->frame.lists, Picture::shaded,
                          ReadBack::surfaces);
    observed.frame = renderer.collect();
    return observed;
}

Amount count_in_frustum(tools::HostCuller& culler, const View& view) {
    const tools::DrawnLists lists = culler.cull({&view, 1}).frame.lists;
    return {lists.early.size() + lists.see_through.size(), lists.triangles};
}

Selection explain(Explainer& explainer, const tools::Stage& stage, std::uint32_t id) {
    const cli::InstanceStory story = cli::explain_instance(explainer, stage, id);
    Selection selection{
        .id = id, .reason = story.explanation.reason, .text = cli::describe(story, stage.model())};
    if (selection.reason == Reason::occluded) {
        for (const Cover& cover : story.covers) selection.covers.push_back(cover.id);
    }
    return selection;
}

}  // namespace

FrameMaker::Rig::Rig(const Setup& wanted, const tools::Device& device)
    : setup(wanted),
      renderer(device, wanted.scene->workload.stage(), renderer_options(wanted)),
      frustum(wanted.scene->workload.stage(), tools::Method::frustum, {}),
      explainer(or_throw(Explainer::create(wanted.scene->workload.stage().scene()))),
      hierarchy_levels(or_throw(count_hierarchy_levels(wanted.scene->workload.stage().scene()))) {}

FrameMaker::FrameMaker(const cli::Options& options) : lines_(or_throw(DebugLines::create())) {
    for (const tools::Api api : {tools::Api::vulkan, tools::Api::opengl}) {
        OpenedDevice& opened = devices_[static_cast<std::size_t>(api)];
        try {
            opened.device = tools::open_device(api, cli::device_options(options));
        } catch (const std::runtime_error& error) {
            opened.why_not = error.what();
        }
    }
}

const FrameMaker::OpenedDevice& FrameMaker::device_for(tools::Method method) const {
    const tools::Api either = devices_.front().device ? tools::Api::vulkan : tools::Api::opengl;
    return devices_[static_cast<std::size_t>(tools::api_of(method).value_or(either))];
}

std::string FrameMaker::why_unavailable(tools::Method method) const {
    return device_for(method).why_not;
}

std::shared_ptr<const Snapshot> FrameMaker::make(Request request, bool cull) {
    const Culling& culling = request.culling;
    const OpenedDevice& opened = device_for(culling.setup.method);
    if (!opened.device) throw tools::NoDeviceError(opened.why_not);

    // A renderer that has thrown must not draw again, so it is put back only at the end.
    std::unique_ptr<Rig> rig = std::move(rig_);
    if (request.click && rig) request.selected = pick(rig->renderer, *rig->last, *request.click);
    if (rig && rig->setup != culling.setup) rig.reset();
    if (!rig) rig = std::make_unique<Rig>(culling.setup, *opened.device);

    const auto snapshot = std::make_shared<Snapshot>();
    tools::Frame* picture = nullptr;
    if (cull || !rig->last) {
        stage_edits(*culling.setup.scene, culling.edits);
        culling.setup.scene->workload.move_to(culling.motion_frame);
        const std::shared_ptr<CulledFrame> culled =
            draw_culled(rig->renderer, culling, rig->last != nullptr);
        culled->device = opened.device->name();
        if (rig->last) keep_cpu_counters(*culled, *rig->last->culled);
        rig->explainer_is_current = false;
        picture = &culled->frame;
        snapshot->culled = culled;
    } else {
        snapshot->culled = rig->last->culled;
    }
    snapshot->view = snapshot->culled->view;
    if (request.outside) {
        const Amount in_frustum = count_in_frustum(rig->frustum, snapshot->culled->view);
        snapshot->observed =
            observe(rig->renderer, culling, *request.outside, in_frustum, *snapshot);
        picture = &snapshot->observed->frame;
    }
    // It reads the whole list, so it is told only of the frames that it is asked about.
    if ((request.selected || request.lines.reasons) &&
        !std::exchange(rig->explainer_is_current, true)) {
        tell_explainer(rig->explainer, *snapshot->culled, culling.setup.method);
    }
    if (request.selected) {
        const std::uint32_t id = *request.selected;
        const bool known = !cull && rig->last && rig->last->request.selected == id;
        snapshot->selection =
            known ? rig->last->selection
                  : explain(rig->explainer, culling.setup.scene->workload.stage(), id);
        highlight(*picture, id, selection_colour);
    }
    snapshot->hierarchy_levels = rig->hierarchy_levels;
    snapshot->validation_messages = opened.device->take_validation_messages();
    snapshot->request = std::move(request);
    snapshot->lines = collect_lines(lines_, *snapshot, rig->explainer);
    rig->last = snapshot;
    rig_ = std::move(rig);
    return snapshot;
}

}  // namespace sightline::viewer
