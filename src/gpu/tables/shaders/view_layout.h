// A view on the device. This file is both C++ and GLSL.
#ifndef SIGHTLINE_GPU_VIEW_LAYOUT_H
#define SIGHTLINE_GPU_VIEW_LAYOUT_H

#include "../../../geometry/shadow_column.h"
#include "scene_layout.h"

#ifdef __cplusplus
namespace sightline::gpu {
using columns::ColumnLight;
#endif

const uint view_two_phases = 1u;
const uint view_reprojects = 2u;
const uint view_has_near_plane = 4u;
const uint view_has_jumped = 16u;  // Its history says little.
const uint view_has_reach = 32u;
const uint view_has_pyramid = 64u;
const uint view_keeps_winding = 128u;  // The host does not flip it for mirrored instances.
const uint view_has_receivers = 256u;
const uint view_is_settled = 512u;  // What was visible need not repeat the tight test each frame.

// World minus origin, to pixels and nearness. See ViewSetup.
struct Lens {
    mat4 to_screen;
    vec4 row_lengths;
};

struct ViewConstants {
    Lens lens;
    vec3 origin;
    float magnitude;
    vec3 origin_residue;
    float far_slack;
    vec4 eye;
    uvec2 size;
    uint layers;
    uint flags;
    uvec2 offset;     // Of the viewport.
    uint first_cell;  // Of its pyramid.
    uint plane_count;
    float sample_reach;  // How far from a pixel's centre a surface can lie and still touch it.
    float depth_tolerance;
    float min_pixels;
    float culled_side;  // 1 for back faces, -1 for front faces, 0 for neither.
    // See LevelRule.
    vec4 level_w_row;
    vec3 level_origin;
    float level_error_per_w;
    vec3 level_origin_residue;
    uint unwanted_flags;  // Of items.
    vec3 level_eye;
    float early_min_pixels;
    // How far the rule may change before the next frame, if that is to reuse this one's list: w by
    // `turn` for each unit from the eye, plus `shift`; and the eye by `travel`.
    float turn;
    float shift;
    float travel;
    uint frame;
    // The map of its readers' depth: a pyramid with pixels of its own.
    uvec2 receiver_size;
    uint first_receiver_cell;
    uint unused;
    Lens last_lens;
};

// A clip plane, or one of a CasterVolume.
struct ViewPlane {
    vec4 plane;
    vec3 unused;
    float w_per_pixel;
};

const uint most_tested_readers = 4u;

// See CasterVolume and its LightReach. The apex is relative to the view's origin.
struct Casters {
    vec3 apex;
    float range;
    vec3 axis;
    float slack;
    float cosine;
    float sine;
    float pixel_span;
    uint plane_count;  // They are the view's first.
    ColumnLight light;
    // The map's pixel (x, y) is seen at `corner + x * x_step + y * y_step`.
    vec3 corner;
    uint readers;  // A byte for each view whose pyramid the receivers come from.
    vec3 x_step;
    uint reader_count;
    vec3 y_step;
    float lead;  // How far before that plane the search for receivers ends.
};

const uint max_view_planes = 18u;

// Depth as nearness, never greater than the nearness of a surface that would pass the depth test.
struct DepthConstants {
    uvec2 offset;  // With the size and the first cell, it saves a lone view's pyramid a load.
    uvec2 size;
    vec2 texel;  // One over the image's size.
    float scale;
    float bias;
    uint samples;
    uint first_cell;
};

#ifdef __cplusplus
static_assert(sizeof(Casters) % 16 == 0 && sizeof(ViewConstants) % 16 == 0);
}  // namespace sightline::gpu
#endif

#endif
