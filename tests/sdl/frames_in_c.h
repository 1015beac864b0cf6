#pragma once

#include <sightline/c/sdl.h>

#ifdef __cplusplus
extern "C" {
#endif

struct FoundInC {
    uint32_t drawn;
    size_t ranges;
    bool has_buffers;
};

/// Culls a few frames with a view whose matrices are the identity, and discards one of them.
SlStatus run_frames_in_c(SDL_GPUDevice* device, const SlScene* scene, const SlSdlDepth* depth,
                         struct FoundInC* found, SlError* error);

#ifdef __cplusplus
}
#endif
