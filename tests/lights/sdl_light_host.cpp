#include <algorithm>
#include <cstdint>
#include <map>

#include <look_up_from_hlsl.h>
#include <look_up_on_sdl.spv.h>

#include "light_host.hpp"
#include "sdl/sdl_device.hpp"

namespace sightline::tests {
namespace {

using tools::or_throw;

/// The same camera, as a host has to give it to SDL, which draws with y up and depths from 0.
View for_sdl(View view) {
    Matrix4& m = view.projection;
    for (std::size_t column = 0; column < m.size(); column += 4) {
        if (!view.clip.flipped_y) m[column + 1] *= -1;
        if (view.clip.depth_range == DepthRange::minus_one_to_one) {
            m[column + 2] = (m[column + 2] + m[column + 3]) / 2;
        }
    }
    view.clip = {DepthRange::zero_to_one, view.clip.reversed_depth};
    return view;
}

class SdlLights final : public LightHost {
public:
    SdlLights(const SdlDevice& device, const Scene& scene, const LightHostDesc& desc)
        : device_(device),
          culler_([&] {
              SdlHost host = device.host(frames_in_flight);
              host.limits.max_workgroups =
                  std::min(host.limits.max_workgroups, desc.max_workgroups);
              return or_throw(SdlCuller::create(
                  host, scene,
                  {.tight_tests = false, .back_off = false, .counters = desc.counters}));
          }()),
          depth_(device.make_depth(depth_width, depth_height)),
          commands_(device.begin()) {
        std::span<const std::uint32_t> code = look_up_on_sdl_spv;
        if (device.layer() == Layer::sdl_with_hlsl) code = look_up_from_hlsl;
        const SDL_GPUComputePipelineCreateInfo info{
            .code_size = code.size_bytes(),
            .code = reinterpret_cast<const Uint8*>(code.data()),
            .entrypoint = "main",
            .format = SDL_GPU_SHADERFORMAT_SPIRV,
            .num_readonly_storage_buffers = 1,
            .num_readwrite_storage_buffers = 1,
            .threadcount_x = 64,
            .threadcount_y = 1,
            .threadcount_z = 1};
        look_up_ = device.own(SDL_CreateGPUComputePipeline(device.handle(), &info),
                              SDL_ReleaseGPUComputePipeline);
    }
    ~SdlLights() override { SDL_CancelGPUCommandBuffer(commands_); }

    void early(std::span<const View> views) override {
        flush();
        std::vector<View> own(views.size());
        std::ranges::transform(views, own.begin(), for_sdl);
        or_throw(culler_.record_early(commands_, own));
    }

    void late(std::span<const float> depths) override {
        const SdlDepth depth{depth_.get(), SDL_GPU_TEXTUREFORMAT_D32_FLOAT, depth_width,
                             depth_height};
        device_.upload(commands_, depths, depth);
        or_throw(culler_.record_late(commands_, depth));
    }

    Result<void> build(const LightGridDesc& grid, std::uint32_t view) override {
        const Result<SDL_GPUBuffer*> buffer = culler_.record_lights(commands_, view, grid);
        if (!buffer) return buffer.error();
        grids_[view] = *buffer;
        return {};
    }

    void discard() override {
        SDL_CancelGPUCommandBuffer(std::exchange(commands_, device_.begin()));
        culler_.discard_frame();
    }

    [[nodiscard]] LightReport report() const override { return culler_.light_report(); }

private:
    void flush() { device_.wait(device_.submit(std::exchange(commands_, device_.begin()))); }

    void run(std::uint32_t view, std::span<std::uint32_t> words, std::uint32_t groups) override {
        const auto buffer = device_.make_buffer(words.size_bytes());
        device_.upload(commands_, std::as_bytes(words), buffer.get());
        const SDL_GPUStorageBufferReadWriteBinding written{buffer.get()};
        SDL_GPUComputePass* pass = SDL_BeginGPUComputePass(commands_, nullptr, 0, &written, 1);
        SDL_BindGPUComputePipeline(pass, look_up_.get());
        SDL_BindGPUComputeStorageBuffers(pass, 0, &grids_.at(view), 1);
        SDL_DispatchGPUCompute(pass, groups, 1, 1);
        SDL_EndGPUComputePass(pass);
        const SdlDevice::Download answers =
            device_.download(commands_, buffer.get(), words.size_bytes());
        flush();
        std::ranges::copy(device_.read(answers), words.begin());
    }

    const SdlDevice& device_;
    SdlCuller culler_;
    SdlOwned<SDL_GPUTexture> depth_;
    SdlOwned<SDL_GPUComputePipeline> look_up_;
    SDL_GPUCommandBuffer* commands_;
    std::map<std::uint32_t, SDL_GPUBuffer*> grids_;
};

}  // namespace

std::unique_ptr<LightHost> make_sdl_light_host(const tools::Device& device, const Scene& scene,
                                               const LightHostDesc& desc) {
    const auto* sdl = dynamic_cast<const SdlDevice*>(&device);
    return sdl != nullptr ? std::make_unique<SdlLights>(*sdl, scene, desc) : nullptr;
}

}  // namespace sightline::tests
