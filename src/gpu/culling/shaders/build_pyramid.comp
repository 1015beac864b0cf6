// Builds all levels of the pyramid for one tile of 64x64 pixels.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame_layout.h"
#include "../../shaders/any_width.glsl"

layout(push_constant) uniform pass_constants {
    CullConstants pass;
};
TABLE(bind_views, readonly, ViewRow, views);
TABLE(bind_pyramid, writeonly, float, pyramid);

#include "../../shaders/pyramid.glsl"
#include "depth.glsl"
#include "store_tile.glsl"

ivec2 offset;  // Of this workgroup's viewport.

float cell_nearness(ivec2 cell) {
    ivec2 corner = cell * 4;
    ivec2 last = ivec2(pyramid_size) - 1;
#ifndef MULTISAMPLED
    if (all(lessThanEqual(corner + 3, last))) {
        vec2 at = vec2(corner + offset + 1) * pass.depth.texel;
        vec4 a = textureGather(depth_image, at);
        vec4 b = textureGatherOffset(depth_image, at, ivec2(2, 0));
        vec4 c = textureGatherOffset(depth_image, at, ivec2(0, 2));
        vec4 d = textureGatherOffset(depth_image, at, ivec2(2, 2));
        if (pass.depth.scale > 0.0) return to_nearness(least_of(min(min(a, b), min(c, d))));
        return to_nearness(-least_of(-max(max(a, b), max(c, d))));
    }
#endif
    float least = 1.0;
    if (any(greaterThan(corner, last))) return least;
    [[unroll]] for (int i = 0; i < 16; ++i) {
        least = min(least, texel_nearness(offset + min(corner + ivec2(i & 3, i >> 2), last)));
    }
    return least;
}

void main() {
    DepthConstants own = pass.depth;
    if (gl_WorkGroupID.z != 0u) {
        uint view = as_layers(pass.task).first_view + gl_WorkGroupID.z;
        own.offset = views[view].constants.offset;
        own.size = views[view].constants.size;
        own.first_cell = views[view].constants.first_cell;
    }
    offset = ivec2(own.offset);
    if (find_tile(own.size, own.first_cell)) store_tile();
}
