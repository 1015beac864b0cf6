#include "renderer/renderer.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "renderer/camera.hpp"
#include "renderer/frame_passes.hpp"
#include "renderer/frame_reader.hpp"
#include "renderer/host_culler.hpp"
#include "renderer/shadow_maps.hpp"
#include "renderer/stage_tables.hpp"
#include "renderer/stopwatch.hpp"
#include "sightline/opengl_queries.hpp"

namespace sightline::tools {
namespace {

/// What one frame in flight owns on the host.
struct Slot {
    FramePlan plan;
    FrameReader reader;
    Frame frame;
    std::optional<std::uint32_t> lost_id;
};

/// What made a frame's lists.
enum class Origin : std::uint8_t { method, caller, reference };

CpuOptions matched_to_device(const RendererOptions& options, const DeviceTraits& device) {
    CpuOptions cpu = options.cpu;
    if (!options.states_facts) return cpu;
    cpu.depth_bits = bits_of(options.depth_format);
    // The slope bias of the pipelines moves occluders back as coarser snapping would.
    cpu.subpixel_bits =
        std::clamp(std::min(device.subpixel_bits, 8U) - (device.is_software ? 1 : 0), 4U, 8U);
    return cpu;
}

RendererOptions completed(RendererOptions options) {
    if (culls_in_shaders(options.method) &&
        (options.gpu.layout == DrawLayout::unordered || options.gpu.reprojection)) {
        options.colour_in_both_phases = true;
    }
    options.gpu.combined_list = !options.colour_in_both_phases;
    if (options.gpu.combined_list && options.ties != Ties::lowest_id) {
        options.gpu.early_depth_only = options.gpu.early_near_to_far = true;
    }
    return options;
}

std::unique_ptr<Backend> make_backend(const Device& device, Stage& stage,
                                      const RendererOptions& options) {
    if (api_of(options.method).value_or(device.api()) != device.api()) {
        throw NoDeviceError(device.name() + " was opened with another API than the method's");
    }
    stage.commit();
    return (device.api() == Api::vulkan ? make_vulkan_backend : make_opengl_backend)(
        device, stage.scene(), options);
}

std::vector<std::uint32_t> joined(const DrawnLists& lists) {
    std::vector<std::uint32_t> ids = lists.early;
    ids.insert(ids.end(), lists.late.begin(), lists.late.end());
    return ids;
}

void require_walkable(std::size_t lights, const DeviceTraits& device) {
    // Mesa stops a shader after 65,535 loop iterations, and a light can take two.
    constexpr std::size_t most_in_software = 30000;
    if (!device.is_software || lights <= most_in_software) return;
    throw LibraryError(ErrorCode::limit, "a software driver can shade with at most " +
                                             std::to_string(most_in_software) +
                                             " lights that are not clustered, and this view has " +
                                             std::to_string(lights));
}

}  // namespace

class Renderer::State {
public:
    State(const Device& device, Stage& stage, const RendererOptions& options)
        : stage_(stage),
          options_(completed(options)),
          backend_(make_backend(device, stage, options_)),
          device_(backend_->traits()),
          slots_(options.frames_in_flight) {
        batches_.one_draw_each = options.one_draw_each;
        if (!api_of(options.method)) {
            host_culler_.emplace(stage, options.method, matched_to_device(options, device_));
        }
    }

    void submit_culled(const View& view, Picture picture, ReadBack read_back) {
        const double edit_ms = stage_.commit();
        Slot& slot = begin(view, picture, read_back, Origin::method);
        const Stopwatch stopwatch;
        FrameTimes& times = slot.frame.times;
        if (host_culler_) {
            HostLists culled = host_culler_->cull(slot.plan.stated_views);
            slot.frame.lists = std::move(culled.frame.lists);
            times = culled.frame.times;
            slot.frame.counters = culled.frame.counters;
            draw_listed(slot, culled.casters, Origin::method);
        } else if (options_.method == Method::queries) {
            draw_queried(slot);
        } else {
            start_clock(slot);
            times.cull_host_ms = passes(slot).cull_and_draw(options_.light_grid);
            const std::span<const CullCounters> counters = backend_->report().counters;
            if (!counters.empty()) slot.frame.counters.gpu = counters.front();
            finish(slot);
        }
        times.host_ms = stopwatch.milliseconds() + edit_ms;
        if (options_.method != Method::none) times.cull_host_ms += edit_ms;
    }

    void submit_listed(const View& view, DrawnLists lists, Picture picture, ReadBack read_back,
                       Origin origin) {
        stage_.commit();
        Slot& slot = begin(view, picture, read_back, origin);
        const Stopwatch stopwatch;
        slot.frame.lists = std::move(lists);
        draw_listed(slot,
                    origin == Origin::reference ? list_all_casters(stage_, slot.plan.views)
                                                : cull_casters(slot),
                    origin);
        slot.frame.times.host_ms = stopwatch.milliseconds();
    }

    Frame collect() {
        if (in_flight() == 0) throw std::logic_error("no frame is in flight");
        backend_->enter();
        const auto index = static_cast<std::uint32_t>(collected_++ % slots_.size());
        Slot& slot = slots_[index];
        backend_->wait(index);
        Frame frame = std::move(slot.frame);
        const auto between = [&](Moment from, Moment to) {
            return backend_->milliseconds(index, from, to);
        };
        frame.times.frame_gpu_ms = between(Moment::frame_start, Moment::frame_end);
        if (slot.plan.culls_in_shaders) {
            frame.times.cull_gpu_ms = between(Moment::frame_start, Moment::early_end) +
                                      between(Moment::late_start, Moment::late_end);
        }
        slot.reader.read(*backend_, index, slot.plan, frame);
        for (const ShadowMap& map : frame.shadows.maps) frame.shadows.draws += map.draws;
        if (slot.lost_id) frame.lists.erase(*slot.lost_id);
        return frame;
    }

    void set_lighting(const Lighting& lighting) { options_.lighting = lighting; }
    void set_statement(Statement statement) { statement_ = std::move(statement); }
    void set_polygon_offset(float slope_factor) { polygon_offset_ = slope_factor; }

    void require_idle() const {
        if (in_flight() != 0) throw std::logic_error("collect the frames in flight first");
    }

    [[nodiscard]] std::uint32_t in_flight() const {
        return static_cast<std::uint32_t>(submitted_ - collected_);
    }
    [[nodiscard]] const Stage& stage() const { return stage_; }
    [[nodiscard]] const Backend& backend() const { return *backend_; }
    [[nodiscard]] const CpuCuller* cpu_culler() const {
        return host_culler_ ? host_culler_->cpu_culler() : nullptr;
    }

private:
    [[nodiscard]] FramePasses passes(const Slot& slot) const {
        return {*backend_, device_, slot.plan};
    }

    /// The view as the device can draw it, which is also how a culler must see it.
    [[nodiscard]] View fitted(View view) const {
        view = with_facts_stated(view);
        if (!device_.clips_zero_to_one) view = with_depth_from_minus_one(view);
        return options_.method == Method::queries ? with_unflipped_y(view) : view;
    }

    [[nodiscard]] FramePlan plan_frame(const View& view, Picture picture, ReadBack read_back,
                                       Origin origin) const {
        const auto [x, y, width, height] = view.viewport;
        const Size least = options_.least_target_size;
        FramePlan plan{
            .views = {fitted(view)},
            .picture = is_empty(view.viewport) ? Picture::none : picture,
            .read_back = read_back,
            .ties = picture == Picture::plain_ids && options_.ties == Ties::lowest_id
                        ? Ties::last_drawn
                        : options_.ties,
            .polygon_offset = polygon_offset_,
            .is_exact = !options_.colour_in_both_phases,
            .depth_format = options_.depth_format,
            .target_size = {std::max(x + width, least.width), std::max(y + height, least.height)},
            .culls_in_shaders = origin == Origin::method && culls_in_shaders(options_.method)};
        if (plan.has_hashes()) plan.seen_words = stage_.placements().size() / 32 + 1;
        const bool lit = options_.lighting.lights && !is_empty(view.viewport);
        plan.clusters_lights = lit && plan.culls_in_shaders;
        plan.counts_lights =
            lit && origin != Origin::reference && plan.is_shaded() && plan.reads_ids();
        return plan;
    }

    void add_shadow_maps(Slot& slot, FrameUniforms& uniforms) const {
        const View camera = slot.plan.camera();
        if (!options_.lighting.shadows || is_empty(camera.viewport)) return;
        const std::span lights(stage_.model().lights);
        Shadows& shadows = slot.frame.shadows;
        shadows.maps = fit_shadow_maps(camera, options_.lighting.lights ? lights : lights.first(0),
                                       options_.shadow_map_size, uniforms);
        for (ShadowMap& map : shadows.maps) {
            slot.plan.views.push_back(fitted(map.view));
            map.view.clip_planes = {};
        }
        // Counting them takes a look at every instance.
        if (slot.plan.picture == Picture::ids_and_shaded) {
            shadows.unculled_draws =
                list_all_casters(stage_, slot.plan.views).front().size() * shadows.maps.size();
        }
    }

    std::vector<LightRecord> light_records(const Slot& slot, Origin origin,
                                           FrameUniforms& uniforms) const {
        if (!options_.lighting.lights || !slot.plan.is_shaded()) return {};
        const bool unculled = origin == Origin::reference ||
                              (origin == Origin::method && options_.method == Method::none);
        const LightChoice choice = slot.plan.clusters_lights ? LightChoice::clustered
                                   : unculled                ? LightChoice::all
                                                             : LightChoice::in_frustum;
        std::vector<LightRecord> records =
            make_light_records(stage_.model().lights, stage_.light_summary(), slot.plan.camera(),
                               slot.frame.shadows.maps, choice, uniforms);
        if (choice != LightChoice::clustered) require_walkable(records.size(), device_);
        return records;
    }

    Slot& begin(const View& view, Picture picture, ReadBack read_back, Origin origin) {
        if (in_flight() == slots_.size()) throw std::logic_error("too many frames are in flight");
        backend_->enter();
        const auto index = static_cast<std::uint32_t>(submitted_ % slots_.size());
        Slot& slot = slots_[index];
        slot.frame = {};
        slot.plan = plan_frame(view, picture, read_back, origin);
        slot.lost_id = origin == Origin::method ? options_.lose_id : std::nullopt;

        FrameUniforms uniforms = make_frame_uniforms(slot.plan.camera(), options_.haze_distance);
        set_sky(stage_.model().lights, stage_.light_summary(), options_.lighting, uniforms);
        add_shadow_maps(slot, uniforms);
        slot.plan.stated_views = slot.plan.views;
        View& told = slot.plan.stated_views.front();
        if (!options_.states_facts) told = with_facts_unstated(told, options_.method);
        if (statement_) statement_(told);
        const std::vector<LightRecord> lights = light_records(slot, origin, uniforms);
        std::vector<RecordRun> light_runs;
        for (std::uint32_t light = 0; light < lights.size(); ++light)
            add_to_runs(light, light_runs);
        std::vector<ViewUniforms> views;
        for (const View& each : slot.plan.views) {
            views.push_back(make_view_uniforms(each, device_.clips_minus_one_to_one, slot.lost_id));
        }

        passes(slot).fit_targets(atlas_size(options_.shadow_map_size, options_.lighting));
        backend_->begin_frame(
            index, {views,
                    uniforms,
                    tables_.follow(stage_, *backend_, device_),
                    {rows_for(lights.size()), light_runs, std::as_bytes(std::span(lights))},
                    slot.plan.seen_words});
        return slot;
    }

    void start_clock(const Slot& slot) {
        // Without it the frame would overlap the one before, and seem shorter than it is.
        if (slot.plan.read_back == ReadBack::times) backend_->drain();
        backend_->note_time(Moment::frame_start);
    }

    /// For frames whose method gives no lists for shadow maps.
    CasterLists cull_casters(Slot& slot) {
        if (slot.plan.views.size() == 1) return {};
        if (!caster_culler_) {
            caster_culler_.emplace(stage_, Method::frustum, matched_to_device(options_, device_));
        }
        HostLists culled = caster_culler_->cull(slot.plan.views);
        slot.frame.times.cull_host_ms += culled.frame.times.cull_host_ms;
        slot.frame.lists.levels.merge(culled.frame.lists.levels);
        return std::move(culled.casters);
    }

    void append_camera_list(const Slot& slot, std::vector<std::uint32_t> ids, Origin origin,
                            std::vector<BucketRange>& ranges) {
        const LevelChoices& levels = slot.frame.lists.levels;
        if (slot.plan.ties == Ties::lowest_id) {
            // The last draw wins a tie, so this order gives it to the lowest id in one pass.
            ids = sorted_once_each(std::move(ids));
            std::ranges::reverse(ids);
        } else if (origin == Origin::reference && culls_in_shaders(options_.method)) {
            return batches_.append_as_gpu_list(stage_, ids, levels, ranges);
        }
        const bool merges =
            slot.plan.is_plain() && origin != Origin::caller && !options_.one_draw_each;
        batches_.append(stage_, merges ? batches_.grouped(stage_, ids, levels) : ids, levels,
                        ranges);
    }

    ListedRanges upload_lists(Slot& slot, const CasterLists& casters, Origin origin,
                              bool with_camera) {
        const DrawnLists& lists = slot.frame.lists;
        ListedRanges ranges;
        batches_.clear();
        if (with_camera && slot.plan.picture != Picture::none) {
            append_camera_list(slot, joined(lists), origin, ranges.opaque);
            append_camera_list(slot, lists.see_through, origin, ranges.see_through);
        }
        for (std::size_t map = 0; map < slot.frame.shadows.maps.size(); ++map) {
            slot.frame.shadows.maps[map].draws = casters[std::min(map, casters.size() - 1)].size();
            if (map >= casters.size() || !slot.plan.draws_shadows()) continue;
            batches_.append(stage_, batches_.grouped(stage_, casters[map], lists.levels),
                            lists.levels, ranges.casters.emplace_back());
        }
        backend_->set_draws(batches_);
        return ranges;
    }

    void draw_listed(Slot& slot, const CasterLists& casters, Origin origin) {
        const ListedRanges ranges = upload_lists(slot, casters, origin, true);
        start_clock(slot);
        passes(slot).draw_listed_shadows(ranges);
        passes(slot).draw_listed(ranges, false);
        finish(slot);
    }

    /// The queries are a depth pass, and the picture is drawn from their list, unless a plain one
    /// can be drawn as they go.
    void draw_queried(Slot& slot) {
        const bool directly =
            slot.plan.is_plain() && (!slot.plan.is_exact || !slot.plan.camera().occlusion);
        Frame& frame = slot.frame;
        start_clock(slot);
        frame.times.cull_host_ms =
            passes(slot).query_and_draw(directly ? Pass::ids : Pass::depth, stage_, batches_);
        frame.counters.queries = backend_->query_culler()->counters();
        const auto list_drawn = [&] {
            const OpenGlQueryCuller& culler = *backend_->query_culler();
            std::vector<std::uint32_t> ids;
            for (const InstanceList& list :
                 {culler.opaque_by_id(), culler.drawn(DrawStage::see_through)}) {
                note_levels(list.ids, list.levels, frame.lists.levels);
                ids.insert(ids.end(), list.ids.begin(), list.ids.end());
            }
            frame.lists = list_instances(stage_, ids, std::move(frame.lists.levels));
        };
        if (!directly) list_drawn();
        const ListedRanges ranges =
            upload_lists(slot, cull_casters(slot), Origin::method, !directly);
        passes(slot).draw_listed_shadows(ranges);
        if (!directly) passes(slot).draw_listed(ranges, true);
        finish(slot);
        if (directly) list_drawn();  // Only now, so that the device does not wait for it.
    }

    void finish(Slot& slot) {
        backend_->note_time(Moment::frame_end);
        passes(slot).resolve();
        slot.reader.fetch(*backend_, slot.plan);
        backend_->submit();
        ++submitted_;
    }

    Stage& stage_;
    RendererOptions options_;
    Statement statement_;
    float polygon_offset_ = 0;
    std::unique_ptr<Backend> backend_;
    DeviceTraits device_;
    StageTables tables_;
    DrawBatches batches_;
    std::optional<HostCuller> host_culler_;
    std::optional<HostCuller> caster_culler_;
    std::size_t submitted_ = 0;
    std::size_t collected_ = 0;
    std::vector<Slot> slots_;
};

Renderer::Renderer(const Device& device, Stage& stage, const RendererOptions& options)
    : state_(std::make_unique<State>(device, stage, options)) {}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Frame Renderer::draw(const View& view, Picture picture, ReadBack read_back) {
    state_->require_idle();
    submit(view, picture, read_back);
    return collect();
}

Frame Renderer::draw_unculled(const View& view, Picture picture, const LevelChoices& levels,
                              ReadBack read_back) {
    state_->require_idle();
    state_->submit_listed(view, list_unculled(state_->stage(), view, levels), picture, read_back,
                          Origin::reference);
    return collect();
}

void Renderer::submit(const View& view, Picture picture, ReadBack read_back) {
    state_->submit_culled(view, picture, read_back);
}

void Renderer::submit_lists(const View& view, DrawnLists lists, Picture picture,
                            ReadBack read_back) {
    state_->submit_listed(view, std::move(lists), picture, read_back, Origin::caller);
}

Frame Renderer::collect() {
    return state_->collect();
}

std::optional<std::uint32_t> Renderer::pick(const View& view, DrawnLists lists, std::uint32_t x,
                                            std::uint32_t y) {
    state_->require_idle();
    if (x >= view.viewport.width || y >= view.viewport.height) return std::nullopt;
    // See-through instances are drawn as opaque ones, so that the nearest wins.
    submit_lists(view, {.early = lists.ids(), .levels = std::move(lists.levels)}, Picture::ids);
    const std::uint32_t id =
        collect()
            .picture.ids[(std::size_t{y} * view.viewport.width + x) * std::max(view.samples, 1U)];
    return id == IdPicture::background ? std::nullopt : std::optional(id);
}

void Renderer::set_lighting(const Lighting& lighting) {
    state_->set_lighting(lighting);
}

void Renderer::set_statement(Statement statement) {
    state_->set_statement(std::move(statement));
}

void Renderer::set_polygon_offset(float slope_factor) {
    state_->set_polygon_offset(slope_factor);
}

std::uint32_t Renderer::frames_in_flight() const {
    return state_->in_flight();
}

std::uint64_t Renderer::culler_bytes() const {
    return state_->backend().culler_bytes();
}

const VulkanCuller* Renderer::vulkan_culler() const {
    return state_->backend().vulkan_culler();
}

const OpenGlCuller* Renderer::opengl_culler() const {
    return state_->backend().opengl_culler();
}

const CpuCuller* Renderer::cpu_culler() const {
    return state_->cpu_culler();
}

}  // namespace sightline::tools
