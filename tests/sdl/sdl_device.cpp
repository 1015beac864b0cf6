#include "sdl/sdl_device.hpp"

#include <SDL3/SDL.h>
#include <dlfcn.h>

#include <cstring>
#include <map>

#include "support/shader_tools.hpp"

// This file defines some of SDL's functions, to watch them. The macro gives SDL's own.
#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace sightline::tests {
namespace {

// By device, and then by code. Never destroyed, since devices with static storage use it.
auto& pipelines = *new std::map<SDL_GPUDevice*, std::map<std::string, SDL_GPUComputePipeline*>>;

std::string code_of(const SDL_GPUComputePipelineCreateInfo& info) {
    return {reinterpret_cast<const char*>(info.code), info.code_size};
}

SDL_GPUComputePipeline* create_from_hlsl(void* /*user*/, SDL_GPUDevice* device,
                                         const SDL_GPUComputePipelineCreateInfo* info) try {
    static std::map<std::string, std::string> compiled;
    std::string& spirv = compiled[code_of(*info)];
    if (spirv.empty()) spirv = spirv_from_hlsl(code_of(*info));
    SDL_GPUComputePipelineCreateInfo own = *info;
    own.code = reinterpret_cast<const Uint8*>(spirv.data());
    own.code_size = spirv.size();
    own.format = SDL_GPU_SHADERFORMAT_SPIRV;
    return SDL_CreateGPUComputePipeline(device, &own);
} catch (const std::exception& error) {
    SDL_SetError("%s", error.what());
    return nullptr;
}

}  // namespace

std::unique_ptr<tools::Device> open_sdl_device(Layer layer) {
    return std::make_unique<SdlDevice>(layer);
}

SdlDevice::SdlDevice(Layer layer) : layer_(layer) {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    sdl_check(SDL_Init(SDL_INIT_VIDEO));
    device_ = sdl_check(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, true, "vulkan"));
}

SdlDevice::~SdlDevice() {
    SDL_DestroyGPUDevice(device_);
}

std::string SdlDevice::name() const {
    return SDL_GetStringProperty(SDL_GetGPUDeviceProperties(device_),
                                 SDL_PROP_GPU_DEVICE_NAME_STRING, "");
}

SdlHost SdlDevice::host(std::uint32_t frames_in_flight) const {
    if (layer_ == Layer::sdl) return {device_, frames_in_flight};
    return {.device = device_,
            .frames_in_flight = frames_in_flight,
            .limits = {.max_width = 1024},  // Those of Direct3D 12.
            .create_from_hlsl = create_from_hlsl};
}

SDL_GPUCommandBuffer* SdlDevice::begin() const {
    return sdl_check(SDL_AcquireGPUCommandBuffer(device_));
}

SdlOwned<SDL_GPUFence> SdlDevice::submit(SDL_GPUCommandBuffer* commands) const {
    // SDL would reuse a fence that is released too early.
    constexpr auto release = +[](SDL_GPUDevice* device, SDL_GPUFence* fence) {
        SDL_WaitForGPUFences(device, true, &fence, 1);
        SDL_ReleaseGPUFence(device, fence);
    };
    return own(SDL_SubmitGPUCommandBufferAndAcquireFence(commands), release);
}

void SdlDevice::wait(const SdlOwned<SDL_GPUFence>& fence) const {
    if (SDL_GPUFence* own = fence.get()) sdl_check(SDL_WaitForGPUFences(device_, true, &own, 1));
}

SdlOwned<SDL_GPUBuffer> SdlDevice::make_buffer(std::size_t bytes) const {
    const SDL_GPUBufferCreateInfo info{
        SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE,
        static_cast<Uint32>(bytes)};
    return own(REAL(SDL_CreateGPUBuffer)(device_, &info), SDL_ReleaseGPUBuffer);
}

SdlOwned<SDL_GPUTexture> SdlDevice::make_depth(std::uint32_t width, std::uint32_t height) const {
    const SDL_GPUTextureCreateInfo info{
        SDL_GPU_TEXTURETYPE_2D,
        SDL_GPU_TEXTUREFORMAT_D32_FLOAT,
        SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET,
        width,
        height,
        1,
        1};
    return own(SDL_CreateGPUTexture(device_, &info), SDL_ReleaseGPUTexture);
}

SdlOwned<SDL_GPUTransferBuffer> SdlDevice::stage(std::span<const std::byte> bytes) const {
    const SDL_GPUTransferBufferCreateInfo info{SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD,
                                               static_cast<Uint32>(bytes.size())};
    auto buffer = own(SDL_CreateGPUTransferBuffer(device_, &info), SDL_ReleaseGPUTransferBuffer);
    std::memcpy(sdl_check(SDL_MapGPUTransferBuffer(device_, buffer.get(), false)), bytes.data(),
                bytes.size());
    SDL_UnmapGPUTransferBuffer(device_, buffer.get());
    return buffer;
}

void SdlDevice::upload(SDL_GPUCommandBuffer* commands, std::span<const std::byte> bytes,
                       SDL_GPUBuffer* to) const {
    const auto staged = stage(bytes);
    const SDL_GPUTransferBufferLocation source{staged.get()};
    const SDL_GPUBufferRegion target{to, 0, static_cast<Uint32>(bytes.size())};
    SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
    REAL(SDL_UploadToGPUBuffer)(pass, &source, &target, false);
    SDL_EndGPUCopyPass(pass);
}

void SdlDevice::upload(SDL_GPUCommandBuffer* commands, std::span<const float> depths,
                       const SdlDepth& to) const {
    const auto staged = stage(std::as_bytes(depths));
    const SDL_GPUTextureTransferInfo source{staged.get()};
    const SDL_GPUTextureRegion target{.texture = to.texture, .w = to.width, .h = to.height, .d = 1};
    SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUTexture(pass, &source, &target, false);
    SDL_EndGPUCopyPass(pass);
}

SdlDevice::Download SdlDevice::download(SDL_GPUCommandBuffer* commands, SDL_GPUBuffer* from,
                                        std::size_t bytes) const {
    if (bytes == 0) return {};
    const SDL_GPUTransferBufferCreateInfo info{SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD,
                                               static_cast<Uint32>(bytes)};
    Download result{own(SDL_CreateGPUTransferBuffer(device_, &info), SDL_ReleaseGPUTransferBuffer),
                    bytes / 4};
    const SDL_GPUBufferRegion source{from, 0, info.size};
    const SDL_GPUTransferBufferLocation target{result.buffer.get()};
    SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUBuffer(pass, &source, &target);
    SDL_EndGPUCopyPass(pass);
    return result;
}

std::vector<std::uint32_t> SdlDevice::read(const Download& download) const {
    if (download.words == 0) return {};
    const auto* first = static_cast<const std::uint32_t*>(
        sdl_check(SDL_MapGPUTransferBuffer(device_, download.buffer.get(), false)));
    std::vector<std::uint32_t> words(first, first + download.words);
    SDL_UnmapGPUTransferBuffer(device_, download.buffer.get());
    return words;
}

}  // namespace sightline::tests

using sightline::tests::sdl_calls;

SDL_GPUComputePipeline* SDL_CreateGPUComputePipeline(SDL_GPUDevice* device,
                                                     const SDL_GPUComputePipelineCreateInfo* info) {
    SDL_GPUComputePipeline*& known =
        sightline::tests::pipelines[device][sightline::tests::code_of(*info)];
    if (known == nullptr) known = REAL(SDL_CreateGPUComputePipeline)(device, info);
    return known;
}

void SDL_ReleaseGPUComputePipeline(SDL_GPUDevice* /*device*/,
                                   SDL_GPUComputePipeline* /*pipeline*/) {}

void SDL_DestroyGPUDevice(SDL_GPUDevice* device) {
    for (const auto& [code, pipeline] : sightline::tests::pipelines[device]) {
        REAL(SDL_ReleaseGPUComputePipeline)(device, pipeline);
    }
    sightline::tests::pipelines.erase(device);
    REAL(SDL_DestroyGPUDevice)(device);
}

SDL_GPUBuffer* SDL_CreateGPUBuffer(SDL_GPUDevice* device, const SDL_GPUBufferCreateInfo* info) {
    if (sdl_calls.buffers_made++ < sdl_calls.first_buffer_to_fail) {
        return REAL(SDL_CreateGPUBuffer)(device, info);
    }
    SDL_SetError("the test has no room");
    return nullptr;
}

void SDL_DispatchGPUCompute(SDL_GPUComputePass* pass, Uint32 x, Uint32 y, Uint32 z) {
    if (sdl_calls.dispatches++ == 0) sdl_calls.first_workgroups = std::uint64_t{x} * y * z;
    sdl_calls.workgroups += std::uint64_t{x} * y * z;
    REAL(SDL_DispatchGPUCompute)(pass, x, y, z);
}

void SDL_UploadToGPUBuffer(SDL_GPUCopyPass* pass, const SDL_GPUTransferBufferLocation* source,
                           const SDL_GPUBufferRegion* target, bool cycle) {
    sdl_calls.uploaded_bytes += target->size;
    REAL(SDL_UploadToGPUBuffer)(pass, source, target, cycle);
}
