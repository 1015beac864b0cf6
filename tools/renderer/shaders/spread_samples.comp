#version 450
#extension GL_GOOGLE_include_directive : require
#define MULTISAMPLED
#include "inputs.glsl"
#include "targets.glsl"

// A multisampled image cannot be copied, so this lays its samples side by side in a plain one.

layout(binding = 6, r32f) uniform writeonly image2D spread;

void main() {
    ivec2 within = ivec2(gl_GlobalInvocationID.xy);
    ivec2 pixel = frame.viewport.xy + within;
    if (!in_viewport(pixel)) return;
    for (int index = 0; index < frame.samples; ++index) {
        ivec2 to = ivec2(within.x * frame.samples + index, within.y);
        imageStore(spread, to, texelFetch(ids, pixel, index));
        imageStore(spread, to + ivec2(0, frame.viewport.w), texelFetch(see_through, pixel, index));
    }
}
