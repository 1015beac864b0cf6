#version 450
#extension GL_GOOGLE_include_directive : require
#include "broken_depth.glsl"
#include "inputs.glsl"

// Adds a see-through surface's optical density, and its colour weighted by that.

layout(location = 0) flat in uint id;
layout(location = 0) out vec4 result;

void main() {
    if (depth_is_broken()) discard;
    vec4 colour = instance_colour(id);
    float density = -log(1.0 - min(colour.a, 0.9));
    result = max(round(density * density_steps), 1.0) * vec4(round(colour.rgb * colour_steps), 1.0);
}
