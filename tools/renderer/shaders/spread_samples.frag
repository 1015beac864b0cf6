#version 450
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"
#include "targets.glsl"

// Lays the samples side by side in a plain image of floats. A multisampled one cannot be copied, and
// each API copies whole-numbered depths in its own way.

layout(location = 0) out vec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    ivec2 pixel = frame.viewport.xy + ivec2(at.x / frame.samples, at.y);
    int index = at.x % frame.samples;
    result = vec4(texelFetch(ids, pixel, index).r, texelFetch(see_through, pixel, index).r,
                  texelFetch(depths, pixel, index).r, 0.0);
}
