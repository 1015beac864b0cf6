#pragma once

#include <span>

#include "sightline/sdl.hpp"
#include "support/back_ends.hpp"

namespace sightline::tests {

template <typename Object>
using SdlOwned = std::shared_ptr<Object>;

/// Throws SDL's last error if the value is null or false.
template <typename Value>
Value sdl_check(Value value) {
    if (!value) throw tools::DeviceError(SDL_GetError());
    return value;
}

/// What the process has asked of SDL, and what is to go wrong.
struct SdlCalls {
    std::uint64_t dispatches = 0;
    std::uint64_t workgroups = 0;
    std::uint64_t first_workgroups = 0;  ///< Of the first dispatch.
    std::uint64_t uploaded_bytes = 0;
    std::uint64_t buffers_made = 0;
    std::uint64_t first_buffer_to_fail = ~std::uint64_t{0};
};
inline SdlCalls sdl_calls;

/// SDL3 on Vulkan with no display, under the validation layers. Its cullers share their pipelines,
/// or each would take seconds to compile.
class SdlDevice final : public tools::Device {
public:
    explicit SdlDevice(Layer layer);
    ~SdlDevice() override;

    [[nodiscard]] tools::Api api() const override { return tools::Api::vulkan; }
    [[nodiscard]] std::string name() const override;
    [[nodiscard]] bool is_software() const override { return name().starts_with("llvmpipe"); }
    [[nodiscard]] Layer layer() const { return layer_; }
    [[nodiscard]] SDL_GPUDevice* handle() const { return device_; }
    [[nodiscard]] SdlHost host(std::uint32_t frames_in_flight) const;

    template <typename Object>
    SdlOwned<Object> own(Object* object, void (*release)(SDL_GPUDevice*, Object*)) const {
        return {sdl_check(object),
                [device = device_, release](Object* old) { release(device, old); }};
    }

    [[nodiscard]] SDL_GPUCommandBuffer* begin() const;
    SdlOwned<SDL_GPUFence> submit(SDL_GPUCommandBuffer* commands) const;
    void wait(const SdlOwned<SDL_GPUFence>& fence) const;

    [[nodiscard]] SdlOwned<SDL_GPUBuffer> make_buffer(std::size_t bytes) const;
    [[nodiscard]] SdlOwned<SDL_GPUTexture> make_depth(std::uint32_t width,
                                                      std::uint32_t height) const;
    void upload(SDL_GPUCommandBuffer* commands, std::span<const std::byte> bytes,
                SDL_GPUBuffer* to) const;
    void upload(SDL_GPUCommandBuffer* commands, std::span<const float> depths,
                const SdlDepth& to) const;

    /// Words on their way back from the device.
    struct Download {
        SdlOwned<SDL_GPUTransferBuffer> buffer;
        std::size_t words = 0;
    };
    Download download(SDL_GPUCommandBuffer* commands, SDL_GPUBuffer* from, std::size_t bytes) const;
    /// Once its commands have finished.
    [[nodiscard]] std::vector<std::uint32_t> read(const Download& download) const;

private:
    [[nodiscard]] SdlOwned<SDL_GPUTransferBuffer> stage(std::span<const std::byte> bytes) const;

    Layer layer_;
    SDL_GPUDevice* device_ = nullptr;
};

}  // namespace sightline::tests
