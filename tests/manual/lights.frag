#version 450
#extension GL_GOOGLE_include_directive : require

layout(location = 0) in vec3 position;
layout(location = 0) out vec3 colour;

vec3 shade(uint id, vec3 point) {
    return point * float(id);
}

#define SIGHTLINE_LIGHTS_BINDING set = 0, binding = 3
#include "../../include/sightline/lights.glsl"

void main() {
    colour = vec3(0.0);
    SightlineLights lights = sightline_lights_at(position);  // World minus View::origin.
    for (uint id; sightline_next_light(lights, id);) colour += shade(id, position);
}
