// What the GPU cullers take from light_grid.hpp, for C.
#pragma once

#include "sightline/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint8_t SlSliceSpacing;
enum { SL_SLICES_AUTOMATIC, SL_SLICES_LINEAR, SL_SLICES_LOGARITHMIC };

typedef struct SlSliceDepths {
    float start;
    float end;
} SlSliceDepths;

typedef uint8_t SlLightOutput;
enum { SL_LIGHT_LISTS, SL_LIGHT_MASKS };

typedef struct SlLightGridDesc {
    uint32_t tile_pixels;
    uint32_t slices;
    SlSliceSpacing spacing;
    bool has_depths;
    SlSliceDepths depths;
    SlLightOutput output;
    bool drop_hidden;
    uint32_t list_capacity;
} SlLightGridDesc;

typedef struct SlLightReport {
    uint64_t frame;
    uint32_t global_lights;
    uint32_t kept_lights;
    uint32_t hidden_lights;
    uint32_t listed_ids;
    uint32_t list_capacity;
    uint32_t overflowed_tiles;
} SlLightReport;

SlLightGridDesc sl_default_light_grid_desc(void);

#ifdef __cplusplus
}
#endif
