// The layouts that the light passes share with their planner. This file is both C++ and GLSL.
#ifndef SIGHTLINE_GPU_LIGHT_LAYOUT_H
#define SIGHTLINE_GPU_LIGHT_LAYOUT_H

#ifdef __cplusplus
#include "gpu/shaders/layout.h"
#include "scene/light_space.hpp"
namespace sightline::gpu {
using clustering::LightRow, clustering::LightSpace;
#endif

// The light passes number their bindings apart from the culling passes.
const uint bind_light_rows = 0u;
const uint bind_light_uploads = 1u;
const uint bind_light_view = 2u;
const uint bind_light_grid = 3u;
const uint bind_light_tallies = 4u;
const uint bind_light_report = 5u;
const uint bind_light_pyramid = 6u;

const uint with_hidden_lights = 1u;  // A bit of specialisation constant 0.

// Its lights fill one vector of each mask.
const uint light_workgroup = 128u;
// A tile keeps this many lights for each of its threads between counting and writing them.
const uint window_batches = 8u;
const uint max_slices = 128u;
const uint max_mask_count = 640u;  // Columns, rows and slices.
// What one dispatch can build both masks and lists for.
const uint max_direct_masks = 192u;
const uint max_direct_lights = 2048u;

// There are two sets. A build adds to one, and reports and clears the last build's.
const uint light_tally_kept = 0u;
const uint light_tally_hidden = 1u;
const uint light_tally_ids = 2u;
const uint light_tally_overflows = 3u;
const uint light_tally_count = 4u;

struct LightUpload {
    LightRow row;
    uvec4 id;  // In x.
};

// The ids of the view's global lights follow it.
struct LightView {
    LightSpace space;
    vec4 planes[12];
    vec4 nearness;  // Gives the nearness times the spread.
    uvec2 size;     // In pixels.
    uint first_cell;
    uint plane_count;
    float tile_size;
    float depth_tolerance;
    float tile_parts;  // A power of two that cuts a tile about as finely as the pyramid does.
    uint unused;
};

struct LightConstants {
    uint light_count;  // Of the scene, or of the uploads.
    uint tiles;
    uint tallies;  // Where this build's set starts.
    uint mask_count;
    uint mask_vectors;  // Of each mask.
    uint columns;
    uint slices;
    uint first_id;  // In the grid's words.
    uint id_capacity;
    // A tile past one of these gets no lists.
    uint max_tile_lights;
    uint max_tile_ids;
};

#ifdef __cplusplus
static_assert(sizeof(LightRow) == 48 && sizeof(LightSpace) == 192 && sizeof(LightView) == 432);
static_assert(max_slices == limits::light_slices &&
              max_mask_count == 2 * limits::light_tiles + limits::light_slices);
}  // namespace sightline::gpu
#endif

#endif
