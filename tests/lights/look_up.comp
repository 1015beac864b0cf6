// Writes down each point's cluster, its number of lights, and as many of their ids as fit.
#version 450
#define SIGHTLINE_LIGHTS_BINDING binding = 0
#extension GL_GOOGLE_include_directive : require
#include "../../include/sightline/lights.glsl"

layout(local_size_x = 64) in;
#ifndef QUESTIONS_BINDING
#define QUESTIONS_BINDING binding = 1
#endif
layout(std430, QUESTIONS_BINDING) buffer Questions {
    uint point_count;
    uint stride;
    uint words[];  // `stride` for each point, which start as its coordinates.
};

void main() {
    if (gl_GlobalInvocationID.x >= point_count) return;
    uint at = gl_GlobalInvocationID.x * stride;
    vec3 position = uintBitsToFloat(uvec3(words[at], words[at + 1u], words[at + 2u]));
    uint count = 0u;
    SightlineLights lights = sightline_lights_at(position);
    for (uint id; sightline_next_light(lights, id); ++count) {
        if (count + 2u < stride) words[at + 2u + count] = id;
    }
    words[at] = sightline_cluster_at(position);
    words[at + 1u] = count;
}
