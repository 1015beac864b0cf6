// Builds all levels of the pyramid for one tile of 64x64 pixels.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = wide_workgroup) in;
layout(push_constant) uniform pass_constants {
    CullConstants pass;
};
TABLE(bind_views, readonly, ViewRow, views);
TABLE(bind_pyramid, writeonly, float, pyramid);

#include "depth.glsl"
#include "pyramid.glsl"

// Of this workgroup's view.
ivec2 offset;
uvec2 size;
uint first_cell;

shared vec4 finest[16][4];  // Rows of level 0.
shared vec4 middle[4];      // Rows of level 2.

float least_of(vec4 v) {
    return min(min(v.x, v.y), min(v.z, v.w));
}

float cell_nearness(ivec2 corner) {
    ivec2 last = ivec2(size) - 1;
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

void store(ivec2 tile, int level, ivec2 cell, float nearness) {
    PyramidLevel cells = pyramid_level(first_cell, size, level);
    pyramid[cell_index(cells, (tile << (top_level - level)) + cell)] = nearness;
}

// Stores a cell and the four below it, given the least values of the columns in its two halves.
float store_quarters(ivec2 tile, int level, ivec2 cell, vec4 upper, vec4 lower) {
    vec4 quarters = min(vec4(upper.xz, lower.xz), vec4(upper.yw, lower.yw));
    [[unroll]] for (int i = 0; i < 4; ++i) store(tile, level - 1, cell * 2 + ivec2(i & 1, i >> 1), quarters[i]);
    store(tile, level, cell, least_of(quarters));
    return least_of(quarters);
}

void main() {
    offset = ivec2(pass.depth.offset);
    size = pass.depth.size;
    first_cell = pass.depth.first_cell;
    if (gl_WorkGroupID.z != 0u) {
        uint view = pass.task.view_first_workgroup + gl_WorkGroupID.z;
        offset = ivec2(views[view].constants.offset);
        size = views[view].constants.size;
        first_cell = views[view].constants.first_cell;
    }
    uint index = workgroup_index();
    uint across = tiles_of(size).x;
    if (index >= across * tiles_of(size).y) return;
    ivec2 tile = ivec2(index % across, index / across);
    int thread = int(gl_LocalInvocationIndex);

    ivec2 cell = ivec2(thread & 15, thread >> 4);
    float nearness = cell_nearness(tile * int(tile_pixels) + cell * 4);
    store(tile, 0, cell, nearness);
    finest[cell.y][cell.x >> 2][cell.x & 3] = nearness;
    barrier();

    if (thread < 16) {
        cell = ivec2(thread & 3, thread >> 2);
        vec4 upper = min(finest[cell.y * 4][cell.x], finest[cell.y * 4 + 1][cell.x]);
        vec4 lower = min(finest[cell.y * 4 + 2][cell.x], finest[cell.y * 4 + 3][cell.x]);
        middle[cell.y][cell.x] = store_quarters(tile, 2, cell, upper, lower);
    }
    barrier();

    if (thread == 0) {
        store_quarters(tile, 4, ivec2(0), min(middle[0], middle[1]), min(middle[2], middle[3]));
    }
}
