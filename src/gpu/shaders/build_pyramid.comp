// Builds all levels of the pyramid for one tile of 64x64 pixels.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = wide_workgroup) in;
layout(push_constant) uniform pass_constants {
    CullConstants pass;
};
TABLE(bind_pyramid, writeonly, float, pyramid);

#include "depth.glsl"
#include "pyramid.glsl"

shared float finest[16][16];
// Levels 2 to 4. Nearness is never negative, so its bits order as it does.
shared uint coarse[16 + 4 + 1];

float cell_nearness(ivec2 corner) {
    ivec2 last = ivec2(pass.depth.size) - 1;
#ifndef MULTISAMPLED
    if (all(lessThanEqual(corner + 3, last))) {
        vec2 at = vec2(corner + ivec2(pass.depth.offset) + 1) / vec2(textureSize(depth_image, 0));
        vec4 a = textureGather(depth_image, at);
        vec4 b = textureGatherOffset(depth_image, at, ivec2(2, 0));
        vec4 c = textureGatherOffset(depth_image, at, ivec2(0, 2));
        vec4 d = textureGatherOffset(depth_image, at, ivec2(2, 2));
        vec4 far = pass.depth.scale > 0.0 ? min(min(a, b), min(c, d)) : max(max(a, b), max(c, d));
        return min(min(to_nearness(far.x), to_nearness(far.y)),
                   min(to_nearness(far.z), to_nearness(far.w)));
    }
#endif
    float least = 1.0;
    if (any(greaterThan(corner, last))) return least;
    for (int i = 0; i < 16; ++i) {
        least = min(least, pixel_nearness(min(corner + ivec2(i & 3, i >> 2), last)));
    }
    return least;
}

void store(ivec2 tile, int level, ivec2 cell, float nearness) {
    PyramidLevel cells = pyramid_level(pass.depth.first_cell, pass.depth.size, level);
    pyramid[cell_index(cells, (tile << (top_level - level)) + cell)] = nearness;
}

void main() {
    uint index = workgroup_index();
    if (index >= pass.workgroups) return;
    uint across = tiles_of(pass.depth.size).x;
    ivec2 tile = ivec2(index % across, index / across);
    int thread = int(gl_LocalInvocationIndex);

    ivec2 cell = ivec2(thread & 15, thread >> 4);
    float nearness = cell_nearness(tile * int(tile_pixels) + cell * 4);
    store(tile, 0, cell, nearness);
    finest[cell.y][cell.x] = nearness;
    if (thread < coarse.length()) coarse[thread] = ~0u;
    barrier();

    if (thread < 64) {
        cell = ivec2(thread & 7, thread >> 3);
        ivec2 at = cell * 2;
        nearness = min(min(finest[at.y][at.x], finest[at.y][at.x + 1]),
                       min(finest[at.y + 1][at.x], finest[at.y + 1][at.x + 1]));
        store(tile, 1, cell, nearness);
        uint bits = floatBitsToUint(abs(nearness));
        atomicMin(coarse[(cell.y >> 1) * 4 + (cell.x >> 1)], bits);
        atomicMin(coarse[16 + (cell.y >> 2) * 2 + (cell.x >> 2)], bits);
        atomicMin(coarse[20], bits);
    }
    barrier();

    if (thread < coarse.length()) {
        int level = thread < 16 ? 2 : thread < 20 ? 3 : 4;
        int shift = top_level - level;
        int at = thread & ((1 << (2 * shift)) - 1);
        store(tile, level, ivec2(at & ((1 << shift) - 1), at >> shift),
              uintBitsToFloat(coarse[thread]));
    }
}
