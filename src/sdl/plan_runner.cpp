#include "sdl/plan_runner.hpp"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "sightline/shader_code.hpp"
#include "support/errors.hpp"

namespace sightline::sdl {
namespace {

template <typename Object>
Object* checked(Object* object, const char* verb, const char* what) {
    if (object != nullptr) return object;
    throw make_error(ErrorCode::device, "SDL could not %s \"%s\": %s", verb, what, SDL_GetError());
}

// SDL moves a buffer back to a state for all its uses after each pass, so fewer uses cost less.
SDL_GPUBufferUsageFlags usage_of(const BufferDesc& desc) {
    SDL_GPUBufferUsageFlags usage = SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ;
    if (desc.memory == BufferMemory::device || desc.memory == BufferMemory::readback) {
        usage |= SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE;
    }
    if (desc.role != BufferRole::none) usage |= SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ;
    if (desc.role == BufferRole::commands) usage |= SDL_GPU_BUFFERUSAGE_INDIRECT;
    if (desc.role == BufferRole::ids) usage |= SDL_GPU_BUFFERUSAGE_VERTEX;
    return usage;
}

bool is_software(SDL_GPUDevice* device) {
    const std::string_view name = SDL_GetStringProperty(SDL_GetGPUDeviceProperties(device),
                                                        SDL_PROP_GPU_DEVICE_NAME_STRING, "");
    return std::ranges::any_of(std::array{"llvmpipe", "SwiftShader", "Basic Render Driver"},
                               [&](const char* part) { return name.find(part) != name.npos; });
}

}  // namespace

PlanHost describe(const SdlHost& host) {
    if (host.device == nullptr) throw bad_argument("%s needs a device", "SdlHost");
    PlanHost plan{.limits = host.limits,
                  .features = {.multi_draw = true, .first_instance = host.first_instance},
                  .frames_in_flight = host.frames_in_flight,
                  .packed_commands = true,
                  .depth_from_zero = true,
                  .flipped_y = true};
    plan.limits.software = plan.limits.software || is_software(host.device);
    return plan;
}

template <typename Object>
Owned<Object> PlanRunner::own(Object* object, void (*release)(SDL_GPUDevice*, Object*),
                              const char* what) {
    return {checked(object, "create", what), {host_.device, release}};
}

PlanRunner::PlanRunner(const SdlHost& host, std::span<const PlanProgram> programs)
    : host_(host), programs_(programs), pipelines_(programs.size()) {
    constexpr SDL_GPUSamplerAddressMode clamp = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE;
    const SDL_GPUSamplerCreateInfo nearest{
        .address_mode_u = clamp, .address_mode_v = clamp, .address_mode_w = clamp};
    sampler_ = own(SDL_CreateGPUSampler(host.device, &nearest), SDL_ReleaseGPUSampler, "sampler");
    for (std::uint32_t program = 0; program < programs.size(); ++program) {
        if (programs[program].usual) compile(program);
    }
}

void PlanRunner::compile(std::uint32_t index) {
    if (pipelines_[index]) return;
    const PlanProgram& program = programs_[index];
    const SDL_GPUShaderFormat formats = SDL_GetGPUShaderFormats(host_.device);
    ShaderLanguage language = ShaderLanguage::hlsl;
    SDL_GPUShaderFormat format = SDL_GPU_SHADERFORMAT_INVALID;
    if (host_.create_from_hlsl == nullptr) {
        const bool spirv = (formats & SDL_GPU_SHADERFORMAT_SPIRV) != 0;
        language = spirv ? ShaderLanguage::spirv : ShaderLanguage::msl;
        format = spirv ? SDL_GPU_SHADERFORMAT_SPIRV : SDL_GPU_SHADERFORMAT_MSL;
        if ((formats & format) == 0) {
            throw Error(ErrorCode::unsupported,
                        "the device takes neither SPIR-V nor MSL, so it needs create_from_hlsl");
        }
    }
    const std::string code = value_or_throw(shader_code(program, language));
    const SDL_GPUComputePipelineCreateInfo info{
        .code_size = code.size(),
        .code = reinterpret_cast<const Uint8*>(code.c_str()),
        .entrypoint = language == ShaderLanguage::msl ? "main0" : "main",
        .format = format,
        .num_samplers = program.depth != SampledDepth::none ? 1U : 0U,
        .num_readonly_storage_buffers = program.read_only_count,
        .num_readwrite_storage_buffers = program.writable_count,
        .num_uniform_buffers = 1,
        .threadcount_x = program.workgroup_size[0],
        .threadcount_y = program.workgroup_size[1],
        .threadcount_z = program.workgroup_size[2]};
    pipelines_[index] = own(language == ShaderLanguage::hlsl
                                ? host_.create_from_hlsl(host_.user, host_.device, &info)
                                : SDL_CreateGPUComputePipeline(host_.device, &info),
                            SDL_ReleaseGPUComputePipeline, program.name);
}

PlanRunner::Buffer PlanRunner::create(const BufferDesc& desc) {
    const auto bytes = static_cast<Uint32>(desc.bytes);
    const SDL_GPUBufferCreateInfo info{.usage = usage_of(desc), .size = bytes};
    Buffer made{own(SDL_CreateGPUBuffer(host_.device, &info), SDL_ReleaseGPUBuffer, desc.name), {}};
    if (desc.memory == BufferMemory::device) return made;

    const SDL_GPUTransferBufferCreateInfo transfer{
        .usage = desc.memory == BufferMemory::readback ? SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD
                                                       : SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD,
        .size = bytes};
    made.on_host = own(SDL_CreateGPUTransferBuffer(host_.device, &transfer),
                       SDL_ReleaseGPUTransferBuffer, desc.name);
    return made;
}

// All that can fail, so that a plan is recorded whole or not at all.
void PlanRunner::prepare(const Plan& plan) {
    for (const BufferId id : plan.retired) buffers_.erase(id);
    for (const BufferDesc& desc : plan.created) buffers_.insert_or_assign(desc.id, create(desc));
    for (const Step& step : plan.steps) {
        if (const auto* work = std::get_if<steps::Dispatch>(&step)) compile(work->program);
    }
    for (const Upload& upload : plan.uploads) {
        SDL_GPUTransferBuffer* source = buffers_.at(upload.buffer).on_host.get();
        void* bytes =
            checked(SDL_MapGPUTransferBuffer(host_.device, source, true), "map", "upload");
        std::memcpy(bytes, upload.bytes.data(), upload.bytes.size());
        SDL_UnmapGPUTransferBuffer(host_.device, source);
    }
    awaited_.reserve(awaited_.size() + plan.read_backs.size());
}

void PlanRunner::run(SDL_GPUCommandBuffer* commands, const Plan& plan, const Inputs& inputs,
                     std::uint64_t frame) {
    prepare(plan);
    // Calls `copy` for each of the transfers, with its buffer's two sides.
    const auto in_copy_pass = [&](auto transfers, auto copy) {
        if (transfers.empty()) return;
        SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
        for (const auto& [id, bytes] : transfers) {
            const Buffer& sides = buffers_.at(id);
            copy(pass, SDL_GPUTransferBufferLocation{sides.on_host.get(), 0},
                 SDL_GPUBufferRegion{sides.on_device.get(), 0, static_cast<Uint32>(bytes.size())});
        }
        SDL_EndGPUCopyPass(pass);
    };
    in_copy_pass(plan.uploads, [](auto* pass, const auto& on_host, const auto& on_device) {
        SDL_UploadToGPUBuffer(pass, &on_host, &on_device, false);
    });
    // SDL orders its passes by itself, so the plan's barriers need nothing.
    for (const Step& step : plan.steps) {
        if (const auto* work = std::get_if<steps::Dispatch>(&step))
            dispatch(commands, *work, inputs);
    }
    in_copy_pass(plan.read_backs, [](auto* pass, const auto& on_host, const auto& on_device) {
        SDL_DownloadFromGPUBuffer(pass, &on_device, &on_host);
    });
    for (const ReadBack& read_back : plan.read_backs) awaited_.push_back({frame, read_back});
}

// A pass names what it writes when it begins, and its dispatches may overlap. So each has its own.
void PlanRunner::dispatch(SDL_GPUCommandBuffer* commands, const steps::Dispatch& step,
                          const Inputs& inputs) {
    const PlanProgram& program = programs_[step.program];
    std::array<SDL_GPUBuffer*, limits::bindings> read{};
    std::array<SDL_GPUStorageBufferReadWriteBinding, limits::bindings> written{};
    for (std::uint32_t i = 0; i < program.binding_count(); ++i) {
        const BufferId id = step.buffers[i];
        (i < program.read_only_count ? read[i] : written[i - program.read_only_count].buffer) =
            id == transforms_buffer ? inputs.transforms : buffer(id);
    }
    SDL_GPUComputePass* pass =
        SDL_BeginGPUComputePass(commands, nullptr, 0, written.data(), program.writable_count);
    SDL_BindGPUComputePipeline(pass, pipelines_[step.program].get());
    SDL_BindGPUComputeStorageBuffers(pass, 0, read.data(), program.read_only_count);
    if (program.depth != SampledDepth::none) {
        const SDL_GPUTextureSamplerBinding depth{inputs.depths[step.depth_view].texture,
                                                 sampler_.get()};
        SDL_BindGPUComputeSamplers(pass, 0, &depth, 1);
    }
    SDL_PushGPUComputeUniformData(commands, 0, step.constants.data(), limits::constant_bytes);
    SDL_DispatchGPUCompute(pass, step.workgroups[0], step.workgroups[1], step.workgroups[2]);
    SDL_EndGPUComputePass(pass);
}

void PlanRunner::deliver(std::uint64_t frame) {
    while (!awaited_.empty() && awaited_.front().frame <= frame) {
        const auto& [id, bytes] = awaited_.front().read_back;
        SDL_GPUTransferBuffer* source = buffers_.at(id).on_host.get();
        std::memcpy(bytes.data(),
                    checked(SDL_MapGPUTransferBuffer(host_.device, source, false), "map", "report"),
                    bytes.size());
        SDL_UnmapGPUTransferBuffer(host_.device, source);
        awaited_.erase(awaited_.begin());
    }
}

void PlanRunner::forget_read_backs(std::uint64_t frame) noexcept {
    std::erase_if(awaited_, [&](const Awaited& awaited) { return awaited.frame >= frame; });
}

SDL_GPUBuffer* PlanRunner::buffer(BufferId id) const noexcept {
    const auto found = buffers_.find(id);
    return found != buffers_.end() ? found->second.on_device.get() : nullptr;
}

}  // namespace sightline::sdl
