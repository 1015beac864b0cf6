#include "frames_in_c.h"

#include <sightline/sightline.h>

static SlStatus record(SlSdlCuller* culler, SDL_GPUCommandBuffer* commands, const SlSdlDepth* depth,
                       SDL_GPUBuffer** lights, SlError* error) {
    SlView view = sl_default_view();
    view.viewport.width = depth->width;
    view.viewport.height = depth->height;
    const SlLightGridDesc grid = sl_default_light_grid_desc();
    SlStatus status = sl_sdl_record_early(culler, commands, &view, 1, NULL, error);
    if (status == SL_OK) status = sl_sdl_record_late(culler, commands, depth, 1, error);
    if (status == SL_OK) status = sl_sdl_record_lights(culler, commands, 0, &grid, lights, error);
    return status;
}

SlStatus run_frames_in_c(SDL_GPUDevice* device, const SlScene* scene, const SlSdlDepth* depth,
                         struct FoundInC* found, SlError* error) {
    SlSdlHost host = sl_default_sdl_host();
    host.device = device;
    const SlGpuOptions options = sl_default_gpu_options();
    SlSdlCuller* culler = NULL;
    SlStatus status = sl_sdl_create(&host, scene, &options, &culler, error);
    SDL_GPUBuffer* lights = NULL;
    for (int frame = 0; status == SL_OK && frame < 7; ++frame) {
        SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(device);
        status = record(culler, commands, depth, &lights, error);
        if (frame == 1) {
            SDL_CancelGPUCommandBuffer(commands);
            sl_sdl_discard_frame(culler);
        } else {
            SDL_SubmitGPUCommandBuffer(commands);
            SDL_WaitForGPUIdle(device);
        }
    }
    if (status == SL_OK) {
        const SlGpuReport report = sl_sdl_report(culler);
        found->drawn = report.counters[0].drawn_early + report.counters[0].drawn_late;
        found->ranges = sl_sdl_ranges(culler, SL_LIST_COMBINED, 0).count;
        found->has_buffers = lights != NULL && sl_sdl_buffers(culler).ids != NULL &&
                             sl_sdl_device_bytes(culler) != 0;
    }
    sl_sdl_destroy(culler);
    return status;
}
