// Calls all that lights.glsl offers, so that its translations hold all of it. It is never run.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SIGHTLINE_LIGHTS_BINDING binding = 0
#include "../../../../include/sightline/lights.glsl"

void main() {
    SightlineLights lights = sightline_lights_at(vec3(0.0));
    uint id = sightline_cluster_at(vec3(0.0));
    sightline_next_light(lights, id);
}
