#version 450
#extension GL_GOOGLE_include_directive : require
#define MULTISAMPLED
#include "inputs.glsl"
#include "targets.glsl"

// A multisampled image cannot be copied, so this lays its samples side by side in a plain one.

layout(location = 0) out vec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    ivec2 pixel = frame.viewport.xy + ivec2(at.x / frame.samples, at.y);
    int index = at.x % frame.samples;
    result = vec4(texelFetch(ids, pixel, index).r, texelFetch(see_through, pixel, index).r,
                  depth_at(pixel), 0.0);
}
