// sdl.hpp, for C. The functions are in sightline::sdl.
#pragma once

#include <SDL3/SDL_gpu.h>

#include "sightline/c/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlSdlCuller SlSdlCuller;

typedef struct SlSdlHost {
    SDL_GPUDevice* device;
    uint32_t frames_in_flight;
    bool first_instance;
    SlDeviceLimits limits;
    SDL_GPUComputePipeline* (*create_from_hlsl)(void* user, SDL_GPUDevice* device,
                                                const SDL_GPUComputePipelineCreateInfo* info);
    void* user;
} SlSdlHost;

typedef struct SlSdlDepth {
    SDL_GPUTexture* texture;
    SDL_GPUTextureFormat format;
    uint32_t width;
    uint32_t height;
} SlSdlDepth;

typedef struct SlSdlTransforms {
    SDL_GPUBuffer* buffer;
    SlPlanTransforms layout;
} SlSdlTransforms;

typedef struct SlSdlBuffers {
    SDL_GPUBuffer* commands;
    SDL_GPUBuffer* counts;
    SDL_GPUBuffer* ids;
    uint32_t command_bytes;
    uint32_t count_bytes;
    uint32_t id_bytes;
} SlSdlBuffers;

SlSdlHost sl_default_sdl_host(void);
SlSdlDepth sl_default_sdl_depth(void);
SlSdlTransforms sl_default_sdl_transforms(void);

SlStatus sl_sdl_create(const SlSdlHost* host, const SlScene* scene, const SlGpuOptions* options,
                       SlSdlCuller** culler, SlError* error);
void sl_sdl_destroy(SlSdlCuller* culler);

/// `transforms` is optional.
SlStatus sl_sdl_record_early(SlSdlCuller* culler, SDL_GPUCommandBuffer* commands,
                             const SlView* views, size_t count, const SlSdlTransforms* transforms,
                             SlError* error);
SlStatus sl_sdl_record_late(SlSdlCuller* culler, SDL_GPUCommandBuffer* commands,
                            const SlSdlDepth* depths, size_t count, SlError* error);

/// `buffer` gets the storage buffer that lights.glsl reads.
SlStatus sl_sdl_record_lights(SlSdlCuller* culler, SDL_GPUCommandBuffer* commands, uint32_t view,
                              const SlLightGridDesc* grid, SDL_GPUBuffer** buffer, SlError* error);

void sl_sdl_discard_frame(SlSdlCuller* culler);

SlBucketRanges sl_sdl_ranges(const SlSdlCuller* culler, SlDrawList list, uint32_t view);
void sl_sdl_draw(const SlSdlCuller* culler, SDL_GPURenderPass* pass, const SlBucketRange* range,
                 uint32_t id_slot);

SlSdlBuffers sl_sdl_buffers(const SlSdlCuller* culler);
SlGpuReport sl_sdl_report(const SlSdlCuller* culler);
SlLightReport sl_sdl_light_report(const SlSdlCuller* culler, uint32_t view);
uint64_t sl_sdl_device_bytes(const SlSdlCuller* culler);

#ifdef __cplusplus
}
#endif
