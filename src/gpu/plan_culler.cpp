#include <algorithm>
#include <bit>
#include <cmath>

#include "geometry/target_facts.hpp"
#include "gpu/culling/planner.hpp"
#include "gpu/lights/light_planner.hpp"
#include "sightline/plan.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

static_assert(sizeof(DrawCommand) == sizeof(gpu::Command));

constexpr std::uint64_t word_bytes = sizeof(std::uint32_t);

/// The host, less what it cannot use or has tuned away.
PlanHost usable(PlanHost host, const GpuTuning& tuning) {
    DeviceLimits& own = host.limits;
    const DeviceLimits least;
    if (host.frames_in_flight == 0 || host.frames_in_flight > limits::frames_in_flight ||
        own.max_workgroups == 0) {
        throw bad_argument("frames_in_flight must be from 1 to %u, and max_workgroups at least 1",
                           limits::frames_in_flight);
    }
    if (own.max_width < least.max_width || own.max_buffer_bytes < gpu::buffer_alignment ||
        own.max_draws == 0) {
        throw make_error(ErrorCode::unsupported,
                         "culling needs a max_width of %u, "
                         "max_buffer_bytes of %u and max_draws of 1, or more",
                         least.max_width, unsigned{gpu::buffer_alignment});
    }
    if ((host.allocator.create == nullptr) != (host.allocator.destroy == nullptr)) {
        throw Error(ErrorCode::invalid_argument,
                    "PlanAllocator needs both create and destroy, or neither");
    }
    own.max_width = std::bit_floor(own.max_width);
    own = gpu::tuned(own, tuning);

    // A count draw cannot be split, so it must be able to take any range whole.
    GpuFeatures& features = host.features;
    features.draw_count =
        features.draw_count && features.multi_draw && features.first_instance &&
        own.max_draws >= std::min<std::uint64_t>(own.max_buffer_bytes, ~0U) / sizeof(DrawCommand);
    if (!features.multi_draw || !features.first_instance) own.max_draws = 1;
    return host;
}

// Vulkan's depth runs from -1 with VK_EXT_depth_clip_control, which a host uses only for a
// projection that needs it. Reading plain depth as from 0, and reversed depth as from -1, is safe
// for both.
void complete(View& view, const PlanHost& host) {
    if (view.samples == 0) view.samples = host.default_samples;
    view.clip.flipped_y = view.clip.flipped_y || host.flipped_y;
    if (host.depth_from_zero && view.clip.depth_range == DepthRange::unstated &&
        find_target_facts(view).reversed_depth && depth_at_horizon(view) > -0.99) {
        view.clip.depth_range = DepthRange::zero_to_one;
    }
}

gpu::TransformSource source_of(const PlanTransforms& transforms, const DeviceLimits& device) {
    const std::uint32_t size = transforms.rows ? 48 : 64;
    if (transforms.count == 0 || transforms.stride < size ||
        (transforms.stride | transforms.offset) % word_bytes != 0) {
        throw bad_argument(
            "transforms need a count, a stride of at least %u, and a stride and an offset that are "
            "multiples of 4",
            size);
    }
    const std::uint64_t most = std::min(device.max_buffer_bytes, word_bytes << 32);
    const std::uint64_t bytes = std::uint64_t{transforms.count - 1} * transforms.stride + size;
    if (bytes > most || transforms.offset > most - bytes) {
        throw make_error(ErrorCode::limit,
                         "the transforms are past this device's limit of %llu MiB",
                         static_cast<unsigned long long>(most >> 20));
    }
    return {.first_word = static_cast<std::uint32_t>(transforms.offset / word_bytes),
            .count = transforms.count,
            .stride_words = transforms.stride / 4,
            .rows = transforms.rows,
            .origin = transforms.origin};
}

void check_depth(const DepthSource& depth, std::size_t view, std::uint32_t samples) {
    if (depth.bits > DepthBits::float32 || depth.range > DepthRange::unstated) {
        throw bad_argument("the depth of view %zu has unknown bits or an unknown range", view);
    }
    if (depth.samples == 0 || depth.samples > 64 || (samples != 0 && depth.samples != samples)) {
        throw bad_argument(
            "the depth of view %zu has %u samples: it needs from 1 to 64, and as many as the view "
            "states (%u)",
            view, depth.samples, samples);
    }
    if (!std::isnormal(depth.window[1] - depth.window[0])) {
        throw bad_argument("the depth of view %zu needs a window with two different ends", view);
    }
}

}  // namespace

/// Its functions throw `Error` and `std::bad_alloc`.
class PlanCuller::State {
public:
    State(const PlanHost& host, const Scene& scene, const GpuOptions& options)
        : builder(usable(host, options.tuning)),
          planner(share_data(scene), options, builder.host().features, builder),
          lights(share_data(scene), builder) {
        builder.programs().add(planner.usual_programs(), true);
        builder.programs().add(planner.all_programs());
        builder.programs().add(gpu::LightPlanner::all_programs());
    }

    /// Runs a function that makes a plan, so that no exception leaves it.
    template <typename Make>
    static Result<Plan> plan(State* state, Make make) noexcept {
        if (state == nullptr)
            return Error(ErrorCode::invalid_argument, "the culler was moved from");
        // Until now the host could have discarded the late plan.
        if (std::exchange(state->last_, Last::none) == Last::late) {
            state->planner.end_frame();
            state->samples_.clear();
        }
        return guarded([&]() -> Result<Plan> {
            Plan made = make(*state);
            state->builder.store().list_changes(made);
            return made;
        });
    }

    Plan plan_early(std::span<const View> views, const std::optional<PlanTransforms>& transforms) {
        // If this fails, the frame before it is in flight, unless that still lacks its late phase.
        can_discard_frame_ =
            std::ranges::any_of(samples_, [](const auto& due) { return due.has_value(); });
        std::optional<gpu::TransformSource> source;
        if (transforms) source = source_of(*transforms, builder.limits());
        if (views.size() <= limits::views) {
            samples_.reserve(views.size());
            views_.assign(views.begin(), views.end());
            for (View& view : views_) complete(view, builder.host());
            views = views_;
        }
        const Plan made = planner.plan_early(views, source);
        const std::vector<bool>& needed = planner.views_needing_depth();
        samples_.assign(views.size(), std::nullopt);
        for (std::size_t view = 0; view < views.size(); ++view) {
            if (needed[view]) samples_[view] = views[view].samples;
        }
        last_ = Last::early;
        can_discard_frame_ = true;
        return made;
    }

    [[nodiscard]] bool needs_depth(std::size_t view) const {
        return last_ != Last::late && view < samples_.size() && samples_[view];
    }

    Plan plan_late(std::span<const DepthSource> depths) {
        const std::size_t count = planner.views_needing_depth().size();
        if (depths.size() != count) {
            throw bad_argument("%zu depths were given for %zu views", depths.size(), count);
        }
        depths_.assign(count, {});
        for (std::size_t view = 0; view < count; ++view) {
            const std::optional<std::uint32_t>& samples = samples_[view];
            if (!samples) continue;
            check_depth(depths[view], view, *samples);
            depths_[view] = depths[view];
        }
        const Plan made = planner.plan_late(depths_);
        last_ = Last::late;
        return made;
    }

    Plan plan_lights(std::uint32_t view, const LightGridDesc& grid) {
        const Plan made = lights.plan(planner.frame_view(view), grid);
        last_ = Last::lights;
        return made;
    }

    void discard_plan() noexcept {
        const Last last = std::exchange(last_, Last::none);
        if (last == Last::early) discard_frame();
        if (last == Last::lights) lights.forget_uploads();
        if (last != Last::none) builder.store().repeat_plan();
    }

    void discard_frame() noexcept {
        if (!std::exchange(can_discard_frame_, false)) return;
        last_ = Last::none;
        samples_.clear();
        planner.discard_frame();
        lights.discard_frame(planner.next_frame());
        builder.store().repeat_frame();
    }

    gpu::PlanBuilder builder;
    gpu::Planner planner;
    gpu::LightPlanner lights;

private:
    enum class Last : std::uint8_t { none, early, late, lights };

    Last last_ = Last::none;  // The plan that can be discarded.
    bool can_discard_frame_ = false;
    std::vector<View> views_;
    std::vector<std::optional<std::uint32_t>> samples_;  // Of each view that needs its depth.
    std::vector<DepthSource> depths_;
};

PlanCuller::PlanCuller(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
PlanCuller::PlanCuller(PlanCuller&&) noexcept = default;
PlanCuller& PlanCuller::operator=(PlanCuller&&) noexcept = default;
PlanCuller::~PlanCuller() = default;

Result<PlanCuller> PlanCuller::create(const PlanHost& host, const Scene& scene,
                                      const GpuOptions& options) noexcept {
    return guarded([&]() -> Result<PlanCuller> {
        return PlanCuller(std::make_unique<State>(host, scene, options));
    });
}

std::span<const PlanProgram> PlanCuller::programs() const noexcept {
    return state_ ? state_->builder.programs().described() : std::span<const PlanProgram>{};
}

GpuFeatures PlanCuller::features() const noexcept {
    return state_ ? state_->builder.host().features : GpuFeatures{};
}

std::uint64_t PlanCuller::next_frame() const noexcept {
    return state_ ? state_->planner.next_frame() : 0;
}

Result<Plan> PlanCuller::plan_early(std::span<const View> views,
                                    const std::optional<PlanTransforms>& transforms) noexcept {
    return State::plan(state_.get(), [&](State& own) { return own.plan_early(views, transforms); });
}

bool PlanCuller::needs_depth(std::uint32_t view) const noexcept {
    return state_ && state_->needs_depth(view);
}

Result<Plan> PlanCuller::plan_late(std::span<const DepthSource> depths) noexcept {
    return State::plan(state_.get(), [&](State& own) { return own.plan_late(depths); });
}

Result<Plan> PlanCuller::plan_lights(std::uint32_t view, const LightGridDesc& grid) noexcept {
    return State::plan(state_.get(), [&](State& own) { return own.plan_lights(view, grid); });
}

BufferId PlanCuller::light_buffer(std::uint32_t view) const noexcept {
    return state_ ? state_->lights.buffer(view) : 0;
}

void PlanCuller::discard_plan() noexcept {
    if (state_) state_->discard_plan();
}

void PlanCuller::discard_frame() noexcept {
    if (state_) state_->discard_frame();
}

std::span<const BucketRange> PlanCuller::ranges(DrawList list, std::uint32_t view) const noexcept {
    return state_ ? state_->planner.ranges(list, view) : std::span<const BucketRange>{};
}

PlanBuffers PlanCuller::buffers() const noexcept {
    if (!state_) return {};
    const gpu::ListLayout& own = state_->planner.lists();
    return {own.commands().id(),    own.counts().id(),    own.ids().id(),
            own.commands().bytes(), own.counts().bytes(), own.ids().bytes()};
}

std::uint32_t PlanCuller::draw_count(const BucketRange& range) const noexcept {
    return state_ ? gpu::divide_up(range.max_commands, state_->builder.limits().max_draws) : 0;
}

IndirectDraw PlanCuller::draw(const BucketRange& range, std::uint32_t index) const noexcept {
    if (!state_) return {};
    const PlanHost& host = state_->builder.host();
    const std::uint64_t first = std::uint64_t{index} * host.limits.max_draws;
    if (first >= range.max_commands) return {};
    const std::uint32_t stride = !host.packed_commands ? sizeof(DrawCommand)
                                 : range.indexed       ? 20
                                                       : 16;
    return {
        .command_offset = std::uint64_t{range.first_command} * sizeof(DrawCommand) + first * stride,
        .commands =
            std::min(host.limits.max_draws, range.max_commands - static_cast<std::uint32_t>(first)),
        .stride = stride,
        .count_offset = range.count_index * word_bytes,
        .id_offset = host.features.first_instance ? 0 : (range.first_id + first) * word_bytes};
}

GpuReport PlanCuller::report() const noexcept {
    return state_ ? state_->planner.report() : GpuReport{};
}

LightReport PlanCuller::light_report(std::uint32_t view) const noexcept {
    return state_ ? state_->lights.report(view) : LightReport{};
}

std::uint64_t PlanCuller::device_bytes() const noexcept {
    return state_ ? state_->builder.store().bytes() : 0;
}

}  // namespace sightline
