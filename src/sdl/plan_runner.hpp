#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "sightline/sdl.hpp"

namespace sightline::sdl {

template <typename Object>
struct Release {
    SDL_GPUDevice* device = nullptr;
    void (*release)(SDL_GPUDevice*, Object*) = nullptr;
    void operator()(Object* object) const { release(device, object); }
};

/// SDL keeps a released object until the GPU has finished with it.
template <typename Object>
using Owned = std::unique_ptr<Object, Release<Object>>;

/// What the runner needs of plans, on this host's device. Throws `Error`.
PlanHost describe(const SdlHost& host);

/// What a plan uses of the host's.
struct Inputs {
    std::span<const SdlDepth> depths{};  ///< By view.
    SDL_GPUBuffer* transforms = nullptr;
};

/// Runs plans on SDL3, and knows nothing of culling. Its functions throw `Error`.
class PlanRunner {
public:
    /// Compiles the usual programs. `programs` must outlive it.
    PlanRunner(const SdlHost& host, std::span<const PlanProgram> programs);

    /// Records nothing if it throws.
    void run(SDL_GPUCommandBuffer* commands, const Plan& plan, const Inputs& inputs,
             std::uint64_t frame);

    /// Delivers the read-backs of the frames up to this one, which must have finished.
    void deliver(std::uint64_t frame);
    void forget_read_backs(std::uint64_t frame) noexcept;

    /// Null if there is no such buffer.
    [[nodiscard]] SDL_GPUBuffer* buffer(BufferId id) const noexcept;

private:
    struct Buffer {
        Owned<SDL_GPUBuffer> on_device;
        Owned<SDL_GPUTransferBuffer> on_host;  ///< Only if it is uploaded or read back.
    };
    struct Awaited {
        std::uint64_t frame = 0;
        ReadBack read_back;
    };

    template <typename Object>
    Owned<Object> own(Object* object, void (*release)(SDL_GPUDevice*, Object*), const char* what);
    void compile(std::uint32_t program);
    Buffer create(const BufferDesc& desc);
    void prepare(const Plan& plan);
    void dispatch(SDL_GPUCommandBuffer* commands, const steps::Dispatch& step,
                  const Inputs& inputs);

    SdlHost host_;
    std::span<const PlanProgram> programs_;
    std::vector<Owned<SDL_GPUComputePipeline>> pipelines_;  // By program.
    Owned<SDL_GPUSampler> sampler_;
    std::unordered_map<BufferId, Buffer> buffers_;
    std::vector<Awaited> awaited_;
};

}  // namespace sightline::sdl
