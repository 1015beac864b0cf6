#include <algorithm>

#include "driver.hpp"
#include "sdl/sdl_device.hpp"
#include "sightline/limits.hpp"
#include "spy.hpp"

namespace sightline::tests {
namespace {

class SdlDriver final : public DriverOf<SdlCuller, SdlHost> {
public:
    SdlDriver(const SdlDevice& device, const HostDesc& desc)
        : DriverOf(device.host(desc.frames_in_flight)),
          device_(device),
          depth_(device.make_depth(host_lens.width, host_lens.height)),
          depths_(limits::views, {depth_.get(), SDL_GPU_TEXTUREFORMAT_D32_FLOAT, host_lens.width,
                                  host_lens.height}),
          transform_buffer_(device.make_buffer(TransformLayout::buffer_bytes)),
          transforms_(TransformLayout::buffer_bytes / sizeof(float)),
          frames_(desc.frames_in_flight) {
        host.first_instance = desc.features.first_instance;
    }
    ~SdlDriver() override { cancel(); }

    void set_depths(std::span<const float> depths) override {
        SDL_GPUCommandBuffer* commands = device_.begin();
        device_.upload(commands, depths, depths_[0]);
        device_.wait(device_.submit(commands));
    }

    std::span<float> transforms() override { return transforms_; }

    void begin(std::size_t slot) override {
        cancel();
        device_.wait(frames_[slot].fence);
        commands_ = device_.begin();
    }

    Result<void> early(std::span<const View> views, const TransformLayout* layout) override {
        SdlTransforms transforms;
        if (layout != nullptr) {
            device_.upload(commands_, std::as_bytes(std::span(transforms_)),
                           transform_buffer_.get());
            transforms = {
                transform_buffer_.get(),
                {layout->offset, layout->count, layout->stride, layout->rows, layout->origin}};
        }
        return spied([&] { return culler->record_early(commands_, views, transforms); });
    }

    Result<void> late(std::size_t view_count) override {
        return spied(
            [&] { return culler->record_late(commands_, std::span(depths_).first(view_count)); });
    }

    Result<void> lights() override {
        return outcome_of(culler->record_lights(commands_, 0, small_grid));
    }

    void end(std::size_t slot) override {
        const SdlBuffers lists = culler->buffers();
        Frame& frame = frames_[slot];
        frame.downloads = {device_.download(commands_, lists.commands, lists.command_bytes),
                           device_.download(commands_, lists.counts, lists.count_bytes),
                           device_.download(commands_, lists.ids, lists.id_bytes)};
        frame.fence = device_.submit(std::exchange(commands_, nullptr));
    }

    RawLists read(std::size_t slot) override {
        Frame& frame = frames_[slot];
        device_.wait(frame.fence);
        for (std::size_t i = 0; i < frame.words.size(); ++i)
            frame.words[i] = device_.read(frame.downloads[i]);
        const auto& [commands, counts, ids] = frame.words;
        return {.counts = counts, .ids = ids, .packed_commands = commands};
    }

    [[nodiscard]] GpuFeatures features() const override {
        return {.multi_draw = true, .first_instance = host.first_instance};
    }

private:
    struct Frame {
        std::array<SdlDevice::Download, 3> downloads;
        std::array<std::vector<std::uint32_t>, 3> words;
        SdlOwned<SDL_GPUFence> fence;
    };

    void cancel() {
        if (commands_ != nullptr) SDL_CancelGPUCommandBuffer(std::exchange(commands_, nullptr));
    }

    /// SDL puts barriers around each dispatch. Its uploads stand for Vulkan's mapped writes, which
    /// are not counted.
    template <typename Record>
    static Result<void> spied(Record record) {
        sdl_calls = {};
        const Result<void> result = record();
        spy.barriers += sdl_calls.dispatches;
        if (spy.workgroups == 0) spy.first_workgroups = sdl_calls.first_workgroups;
        spy.workgroups += sdl_calls.workgroups;
        return result;
    }

    const SdlDevice& device_;
    SdlOwned<SDL_GPUTexture> depth_;
    std::vector<SdlDepth> depths_;
    SdlOwned<SDL_GPUBuffer> transform_buffer_;
    std::vector<float> transforms_;
    std::vector<Frame> frames_;
    SDL_GPUCommandBuffer* commands_ = nullptr;
};

}  // namespace

std::unique_ptr<Driver> make_sdl_driver(const tools::Device& device, const HostDesc& desc) {
    const auto* sdl = dynamic_cast<const SdlDevice*>(&device);
    return sdl != nullptr ? std::make_unique<SdlDriver>(*sdl, desc) : nullptr;
}

}  // namespace sightline::tests
