#pragma once

#include <SDL3/SDL_gpu.h>

#include <cstdint>
#include <memory>
#include <span>

#include "sightline/plan.hpp"

namespace sightline {

/// The host's SDL3 device, which must outlive the culler.
struct SdlHost {
    SDL_GPUDevice* device = nullptr;
    /// When the host starts to record frame n, frame `n - frames_in_flight` must have finished.
    std::uint32_t frames_in_flight = 2;
    /// Off for a device that was created without the feature `indirect_draw_first_instance`.
    bool first_instance = true;
    /// SDL does not tell a device's limits, so these start as the least that any device has.
    DeviceLimits limits{.max_draws = 65535};
    /// Needed on Direct3D 12, where SDL takes no source. `info.code` is HLSL of shader model 6.0,
    /// with a zero after its end. Compile it, create the pipeline from `info` with that code and
    /// its format, and return it; or call SDL_SetError and return null. It must not throw.
    SDL_GPUComputePipeline* (*create_from_hlsl)(
        void* user, SDL_GPUDevice* device, const SDL_GPUComputePipelineCreateInfo* info) = nullptr;
    void* user = nullptr;
};

/// The depth that the early list was drawn into: a 2D texture with one sample, which was created
/// with SDL_GPU_TEXTUREUSAGE_SAMPLER. The render pass must store it.
struct SdlDepth {
    SDL_GPUTexture* texture = nullptr;
    SDL_GPUTextureFormat format = SDL_GPU_TEXTUREFORMAT_INVALID;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

/// Transforms that live on the GPU, for instances flagged `transform_on_gpu`.
struct SdlTransforms {
    SDL_GPUBuffer* buffer = nullptr;  ///< With SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ.
    PlanTransforms layout{};
};

/// The buffers that the lists live in. They can change in each early phase.
struct SdlBuffers {
    SDL_GPUBuffer* commands = nullptr;  ///< As `PlanHost::packed_commands` describes.
    SDL_GPUBuffer* counts = nullptr;    ///< 32-bit words.
    SDL_GPUBuffer* ids = nullptr;       ///< 32-bit ids, as a vertex or a storage buffer.
    std::uint32_t command_bytes = 0;
    std::uint32_t count_bytes = 0;
    std::uint32_t id_bytes = 0;
};

/// Culls a scene in the host's SDL3 command buffers. It never submits or waits. A frame is:
///
///     culler.record_early(commands, view);
///     // In a render pass that clears depth, and draws only depth:
///     for (const BucketRange& range : culler.ranges(DrawList::early)) {
///         bind_pipeline(range.bucket, range.mirrored);
///         culler.draw(pass, range, id_slot);
///     }
///     culler.record_late(commands, depth);
///     // In the colour pass: DrawList::combined, then DrawList::see_through. With LESS, it clears
///     // the depth first.
///
/// Both phases are recorded outside any pass, and change compute uniform slot 0. SDL always draws
/// with y up, so every view gets `ClipConvention::flipped_y`. Submit each recorded frame once, in
/// order. Use a culler from one thread at a time; `ranges` and `draw` from any.
class SdlCuller {
public:
    /// The culler keeps the scene's contents alive.
    static Result<SdlCuller> create(const SdlHost& host, const Scene& scene,
                                    const GpuOptions& options = {}) noexcept;

    SdlCuller(SdlCuller&&) noexcept;
    SdlCuller& operator=(SdlCuller&&) noexcept;
    ~SdlCuller();

    /// Starts a frame: uploads what changed in the scene, and fills the early lists. A view's
    /// history follows its index. After an error nothing was recorded.
    Result<void> record_early(SDL_GPUCommandBuffer* commands, std::span<const View> views,
                              const SdlTransforms& transforms = {}) noexcept;
    Result<void> record_early(SDL_GPUCommandBuffer* commands, const View& view,
                              const SdlTransforms& transforms = {}) noexcept {
        return record_early(commands, {&view, 1}, transforms);
    }

    /// Ends the frame, and fills the other lists. It takes one depth for each view; that of a view
    /// without occlusion is ignored. After an error nothing was recorded, and it can be retried.
    Result<void> record_late(SDL_GPUCommandBuffer* commands,
                             std::span<const SdlDepth> depths) noexcept;
    Result<void> record_late(SDL_GPUCommandBuffer* commands, const SdlDepth& depth) noexcept {
        return record_late(commands, {&depth, 1});
    }

    /// Sorts the scene's lights into the clusters of a view of this frame, after either phase, and
    /// returns the storage buffer that lights.glsl reads; it can change with each call. After the
    /// late phase, hidden lights are dropped.
    Result<SDL_GPUBuffer*> record_lights(SDL_GPUCommandBuffer* commands, std::uint32_t view = 0,
                                         const LightGridDesc& grid = {}) noexcept;

    /// Tells the culler that the last frame that it started will be cancelled. The next frame
    /// uploads the scene again. It does nothing if the frame's early phase failed.
    void discard_frame() noexcept;

    /// By ascending bucket, with the mirrored range second. Valid until the next early phase.
    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::uint32_t view = 0) const noexcept;

    /// Records the range's draws. The vertex shader gets the instance's id as an attribute of
    /// format SDL_GPU_VERTEXELEMENTFORMAT_UINT from the vertex buffer `id_slot`, which the host's
    /// pipeline declares with a pitch of 4 and SDL_GPU_VERTEXINPUTRATE_INSTANCE.
    void draw(SDL_GPURenderPass* pass, const BucketRange& range,
              std::uint32_t id_slot) const noexcept;

    /// For hosts that record their own draws, or read the lists in shaders or copies.
    [[nodiscard]] SdlBuffers buffers() const noexcept;

    /// Of the frame `frames_in_flight` before the last early phase. Valid until the next.
    [[nodiscard]] GpuReport report() const noexcept;

    /// The last that has come back of the view's light grids.
    [[nodiscard]] LightReport light_report(std::uint32_t view = 0) const noexcept;

    /// Device memory in use, without the transfer buffers.
    [[nodiscard]] std::uint64_t device_bytes() const noexcept;

private:
    struct State;
    explicit SdlCuller(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

}  // namespace sightline
