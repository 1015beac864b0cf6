#include "host.hpp"

#include <cstring>
#include <numeric>
#include <stdexcept>

#include <draw.frag.h>
#include <draw.vert.h>

namespace {

template <typename Value>
Value check(Value value) {
    if (!value) throw std::runtime_error(SDL_GetError());
    return value;
}

constexpr SDL_GPUTextureFormat colour_format = SDL_GPU_TEXTUREFORMAT_R32_UINT;

}  // namespace

std::shared_ptr<SDL_GPUDevice> open_gpu() {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");  // No events are read, so Ctrl-C would be lost.
    check(SDL_Init(SDL_INIT_VIDEO));
    return {check(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, nullptr)),
            SDL_DestroyGPUDevice};
}

template <typename Object>
std::shared_ptr<Object> Host::own(Object* object, void (*release)(SDL_GPUDevice*, Object*)) {
    return {check(object), [gpu = device, release](Object* old) { release(gpu, old); }};
}

template <typename Object>
Object* Host::keep(Object* object, void (*release)(SDL_GPUDevice*, Object*)) {
    objects_.push_back(own(object, release));
    return object;
}

Host::Host(std::shared_ptr<SDL_GPUDevice> gpu, const Meshes& meshes, std::uint32_t picture_width,
           std::uint32_t picture_height)
    : width(picture_width), height(picture_height), device(gpu.get()), owner_(std::move(gpu)) {
    const auto target = [&](SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage) {
        const SDL_GPUTextureCreateInfo info{
            SDL_GPU_TEXTURETYPE_2D, format, usage, width, height, 1, 1};
        return keep(SDL_CreateGPUTexture(device, &info), SDL_ReleaseGPUTexture);
    };
    colour_ = target(colour_format, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET);
    depth = target(depth_format,
                   SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET | SDL_GPU_TEXTUREUSAGE_SAMPLER);

    std::vector<std::uint32_t> ids(meshes.placements.size());
    std::iota(ids.begin(), ids.end(), 0);
    positions_ = upload(std::as_bytes(meshes.positions), SDL_GPU_BUFFERUSAGE_VERTEX);
    indices_ = upload(std::as_bytes(meshes.indices), SDL_GPU_BUFFERUSAGE_INDEX);
    placements_ =
        upload(std::as_bytes(meshes.placements), SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ);
    all_ids_ = upload(std::as_bytes(std::span(ids)), SDL_GPU_BUFFERUSAGE_VERTEX);
    create_pipelines();
}

SDL_GPUBuffer* Host::upload(std::span<const std::byte> bytes, SDL_GPUBufferUsageFlags usage) {
    const auto size = static_cast<Uint32>(bytes.size());
    const SDL_GPUBufferCreateInfo info{usage, size};
    const SDL_GPUTransferBufferCreateInfo transfer{SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, size};
    const auto source =
        own(SDL_CreateGPUTransferBuffer(device, &transfer), SDL_ReleaseGPUTransferBuffer);
    std::memcpy(check(SDL_MapGPUTransferBuffer(device, source.get(), false)), bytes.data(), size);
    SDL_UnmapGPUTransferBuffer(device, source.get());

    const SDL_GPUTransferBufferLocation from{source.get()};
    const SDL_GPUBufferRegion to{keep(SDL_CreateGPUBuffer(device, &info), SDL_ReleaseGPUBuffer), 0,
                                 size};
    commands = check(SDL_AcquireGPUCommandBuffer(device));
    SDL_GPUCopyPass* copy = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUBuffer(copy, &from, &to, false);
    SDL_EndGPUCopyPass(copy);
    check(SDL_SubmitGPUCommandBuffer(commands));
    return to.buffer;
}

void Host::create_pipelines() {
    const auto shader = [&](std::span<const std::uint32_t> code, SDL_GPUShaderStage stage) {
        const Uint32 buffers = stage == SDL_GPU_SHADERSTAGE_VERTEX ? 1 : 0;
        const SDL_GPUShaderCreateInfo info{.code_size = code.size_bytes(),
                                           .code = reinterpret_cast<const Uint8*>(code.data()),
                                           .entrypoint = "main",
                                           .format = SDL_GPU_SHADERFORMAT_SPIRV,
                                           .stage = stage,
                                           .num_storage_buffers = buffers,
                                           .num_uniform_buffers = buffers};
        return keep(SDL_CreateGPUShader(device, &info), SDL_ReleaseGPUShader);
    };
    const SDL_GPUVertexBufferDescription buffers[] = {
        {0, 12, SDL_GPU_VERTEXINPUTRATE_VERTEX}, {id_slot, 4, SDL_GPU_VERTEXINPUTRATE_INSTANCE}};
    const SDL_GPUVertexAttribute attributes[] = {{0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3},
                                                 {1, id_slot, SDL_GPU_VERTEXELEMENTFORMAT_UINT}};
    const SDL_GPUColorTargetDescription colour{colour_format};
    SDL_GPUGraphicsPipelineCreateInfo info{
        .vertex_shader = shader(draw_vert, SDL_GPU_SHADERSTAGE_VERTEX),
        .fragment_shader = shader(draw_frag, SDL_GPU_SHADERSTAGE_FRAGMENT),
        .vertex_input_state = {buffers, 2, attributes, 2},
        .rasterizer_state = {.enable_depth_clip = true},
        .depth_stencil_state = {.compare_op = SDL_GPU_COMPAREOP_GREATER,
                                .enable_depth_test = true,
                                .enable_depth_write = true},
        .target_info = {&colour, 0, depth_format, true}};
    constexpr std::array primitives{
        SDL_GPU_PRIMITIVETYPE_TRIANGLELIST, SDL_GPU_PRIMITIVETYPE_TRIANGLELIST,
        SDL_GPU_PRIMITIVETYPE_LINELIST, SDL_GPU_PRIMITIVETYPE_POINTLIST};
    for (Uint32 colours = 0; colours < 2; ++colours) {
        for (std::size_t material = 0; material < primitives.size(); ++material) {
            for (const bool mirrored : {false, true}) {
                info.target_info.num_color_targets = colours;
                info.primitive_type = primitives[material];
                info.rasterizer_state.cull_mode =
                    material == 0 ? SDL_GPU_CULLMODE_BACK : SDL_GPU_CULLMODE_NONE;
                info.rasterizer_state.front_face =
                    mirrored ? SDL_GPU_FRONTFACE_CLOCKWISE : SDL_GPU_FRONTFACE_COUNTER_CLOCKWISE;
                pipelines_[colours][material][mirrored ? 1 : 0] = keep(
                    SDL_CreateGPUGraphicsPipeline(device, &info), SDL_ReleaseGPUGraphicsPipeline);
            }
        }
    }
}

void Host::begin_frame() {
    if (SDL_GPUFence* fence = fences_[frame_ % frames_in_flight].get()) {
        check(SDL_WaitForGPUFences(device, true, &fence, 1));
    }
    commands = check(SDL_AcquireGPUCommandBuffer(device));
}

void Host::begin_pass(const Camera& camera, Pass kind) {
    kind_ = kind;
    const SDL_GPUColorTargetInfo colours{.texture = colour_, .load_op = SDL_GPU_LOADOP_CLEAR};
    const SDL_GPUDepthStencilTargetInfo depths{.texture = depth,
                                               .load_op = SDL_GPU_LOADOP_CLEAR,
                                               .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE,
                                               .stencil_store_op = SDL_GPU_STOREOP_DONT_CARE};
    pass = SDL_BeginGPURenderPass(commands, &colours, kind == Pass::colour ? 1 : 0, &depths);
    const SDL_GPUBufferBinding positions{positions_}, indices{indices_};
    SDL_BindGPUVertexBuffers(pass, 0, &positions, 1);
    SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPU_INDEXELEMENTSIZE_32BIT);
    SDL_BindGPUVertexStorageBuffers(pass, 0, &placements_, 1);
    SDL_PushGPUVertexUniformData(commands, 0, &camera, sizeof(camera));
}

void Host::bind(Material material, bool mirrored) {
    SDL_BindGPUGraphicsPipeline(
        pass, pipelines_[static_cast<int>(kind_)][static_cast<int>(material)][mirrored ? 1 : 0]);
}

void Host::draw(std::uint32_t first_index, std::uint32_t count, std::int32_t first_vertex,
                std::uint32_t id) {
    const SDL_GPUBufferBinding ids{all_ids_};
    SDL_BindGPUVertexBuffers(pass, id_slot, &ids, 1);
    SDL_DrawGPUIndexedPrimitives(pass, count, 1, first_index, first_vertex, id);
}

void Host::end_pass() {
    SDL_EndGPURenderPass(pass);
}

void Host::end_frame() {
    fences_[frame_++ % frames_in_flight] =
        own(SDL_SubmitGPUCommandBufferAndAcquireFence(commands), SDL_ReleaseGPUFence);
}

std::vector<std::uint32_t> Host::pixels() {
    const SDL_GPUTransferBufferCreateInfo transfer{SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD,
                                                   width * height * 4};
    const auto target =
        own(SDL_CreateGPUTransferBuffer(device, &transfer), SDL_ReleaseGPUTransferBuffer);
    const SDL_GPUTextureRegion from{.texture = colour_, .w = width, .h = height, .d = 1};
    const SDL_GPUTextureTransferInfo to{target.get()};
    commands = check(SDL_AcquireGPUCommandBuffer(device));
    SDL_GPUCopyPass* copy = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUTexture(copy, &from, &to);
    SDL_EndGPUCopyPass(copy);
    check(SDL_SubmitGPUCommandBuffer(commands));
    check(SDL_WaitForGPUIdle(device));

    std::vector<std::uint32_t> ids(std::size_t{width} * height);
    std::memcpy(ids.data(), check(SDL_MapGPUTransferBuffer(device, target.get(), false)),
                transfer.size);
    SDL_UnmapGPUTransferBuffer(device, target.get());
    return ids;
}
