#include <cstring>

#include "back_end/device_traits.hpp"
#include "sdl/plan_runner.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

DepthSource describe(const SdlDepth& depth, std::uint32_t view) {
    DepthSource source{.width = depth.width,
                       .height = depth.height,
                       .image = reinterpret_cast<std::uintptr_t>(depth.texture)};
    switch (depth.texture != nullptr ? depth.format : SDL_GPU_TEXTUREFORMAT_INVALID) {
        case SDL_GPU_TEXTUREFORMAT_D16_UNORM:
            source.bits = DepthBits::unorm16;
            break;
        case SDL_GPU_TEXTUREFORMAT_D24_UNORM:
        case SDL_GPU_TEXTUREFORMAT_D24_UNORM_S8_UINT:
            source.bits = DepthBits::unorm24;
            break;
        case SDL_GPU_TEXTUREFORMAT_D32_FLOAT:
        case SDL_GPU_TEXTUREFORMAT_D32_FLOAT_S8_UINT:
            source.bits = DepthBits::float32;
            break;
        default:
            throw back_end::depth_lacks(view, "a texture and its depth format");
    }
    return source;
}

// Only a view with occlusion is known to have one sample. Any other may be drawn with MSAA.
void state_samples(std::span<View> views) {
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (!views[i].occlusion) continue;
        if (views[i].samples > 1) {
            throw make_error(ErrorCode::unsupported,
                             "SDL cannot sample the multisampled depth of view %zu; turn the "
                             "view's occlusion off",
                             i);
        }
        views[i].samples = 1;
    }
}

// The limit is only assumed, so the host may well be able to lift it.
Error with_remedy(const Error& error) {
    if (std::strstr(error.message(), "this device's limit") == nullptr) return error;
    return make_error(error.code(), "%.200s; if the device has more, state it in SdlHost::limits",
                      error.message());
}

}  // namespace

struct SdlCuller::State {
    State(const SdlHost& host, const Scene& scene, const GpuOptions& options)
        : culler(value_or_throw(PlanCuller::create(sdl::describe(host), scene, options))),
          runner(host, culler.programs()),
          frames_in_flight(host.frames_in_flight) {}

    /// Records the plan that `make` returns. No exception leaves it.
    template <typename Make>
    static Result<void> record(State* state, SDL_GPUCommandBuffer* commands,
                               const sdl::Inputs& inputs, Make make) noexcept {
        if (state == nullptr)
            return Error(ErrorCode::invalid_argument, "the culler was moved from");
        if (commands == nullptr)
            return Error(ErrorCode::invalid_argument, "there is no command buffer");
        return guarded([&]() -> Result<void> {
            const Result<Plan> plan = make(*state);
            if (!plan) return with_remedy(plan.error());
            try {
                state->runner.run(commands, *plan, inputs, state->culler.next_frame() - 1);
            } catch (...) {
                state->culler.discard_plan();
                throw;
            }
            return {};
        });
    }

    PlanCuller culler;
    sdl::PlanRunner runner;
    std::uint32_t frames_in_flight;
    std::vector<View> views;
    std::vector<DepthSource> depths;
};

SdlCuller::SdlCuller(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
SdlCuller::SdlCuller(SdlCuller&&) noexcept = default;
SdlCuller& SdlCuller::operator=(SdlCuller&&) noexcept = default;
SdlCuller::~SdlCuller() = default;

Result<SdlCuller> SdlCuller::create(const SdlHost& host, const Scene& scene,
                                    const GpuOptions& options) noexcept {
    return guarded([&]() -> Result<SdlCuller> {
        return SdlCuller(std::make_unique<State>(host, scene, options));
    });
}

Result<void> SdlCuller::record_early(SDL_GPUCommandBuffer* commands, std::span<const View> views,
                                     const SdlTransforms& transforms) noexcept {
    const Result<void> recorded =
        State::record(state_.get(), commands, {.transforms = transforms.buffer}, [&](State& own) {
            own.views.assign(views.begin(), views.end());
            state_samples(own.views);
            const std::uint64_t frame = own.culler.next_frame();
            if (frame > own.frames_in_flight) own.runner.deliver(frame - own.frames_in_flight);
            return own.culler.plan_early(own.views, transforms.buffer != nullptr
                                                        ? std::optional(transforms.layout)
                                                        : std::nullopt);
        });
    if (!recorded && state_) back_end::note_failed_start(state_->culler);
    return recorded;
}

Result<void> SdlCuller::record_late(SDL_GPUCommandBuffer* commands,
                                    std::span<const SdlDepth> depths) noexcept {
    return State::record(state_.get(), commands, {.depths = depths}, [&](State& own) {
        own.depths.assign(depths.size(), {});
        for (std::uint32_t view = 0; view < depths.size(); ++view) {
            if (own.culler.needs_depth(view)) own.depths[view] = describe(depths[view], view);
        }
        return own.culler.plan_late(own.depths);
    });
}

Result<SDL_GPUBuffer*> SdlCuller::record_lights(SDL_GPUCommandBuffer* commands, std::uint32_t view,
                                                const LightGridDesc& grid) noexcept {
    const Result<void> recorded = State::record(
        state_.get(), commands, {}, [&](State& own) { return own.culler.plan_lights(view, grid); });
    if (!recorded) return recorded.error();
    return state_->runner.buffer(state_->culler.light_buffer(view));
}

void SdlCuller::discard_frame() noexcept {
    if (!state_) return;
    state_->culler.discard_frame();
    state_->runner.forget_read_backs(state_->culler.next_frame());
}

std::span<const BucketRange> SdlCuller::ranges(DrawList list, std::uint32_t view) const noexcept {
    return state_ ? state_->culler.ranges(list, view) : std::span<const BucketRange>{};
}

void SdlCuller::draw(SDL_GPURenderPass* pass, const BucketRange& range,
                     std::uint32_t id_slot) const noexcept {
    if (!state_) return;
    const SdlBuffers lists = buffers();
    const auto call =
        range.indexed ? SDL_DrawGPUIndexedPrimitivesIndirect : SDL_DrawGPUPrimitivesIndirect;
    for (std::uint32_t i = 0, count = state_->culler.draw_count(range); i < count; ++i) {
        const IndirectDraw draw = state_->culler.draw(range, i);
        const SDL_GPUBufferBinding ids{lists.ids, static_cast<Uint32>(draw.id_offset)};
        SDL_BindGPUVertexBuffers(pass, id_slot, &ids, 1);
        call(pass, lists.commands, static_cast<Uint32>(draw.command_offset), draw.commands);
    }
}

SdlBuffers SdlCuller::buffers() const noexcept {
    if (!state_) return {};
    const PlanBuffers lists = state_->culler.buffers();
    const sdl::PlanRunner& runner = state_->runner;
    return {runner.buffer(lists.commands),
            runner.buffer(lists.counts),
            runner.buffer(lists.ids),
            static_cast<std::uint32_t>(lists.command_bytes),
            static_cast<std::uint32_t>(lists.count_bytes),
            static_cast<std::uint32_t>(lists.id_bytes)};
}

GpuReport SdlCuller::report() const noexcept {
    return state_ ? state_->culler.report() : GpuReport{};
}

LightReport SdlCuller::light_report(std::uint32_t view) const noexcept {
    return state_ ? state_->culler.light_report(view) : LightReport{};
}

std::uint64_t SdlCuller::device_bytes() const noexcept {
    return state_ ? state_->culler.device_bytes() : 0;
}

}  // namespace sightline
