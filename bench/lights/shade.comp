// What a grid costs its reader: lights a 1080p picture of a rolling surface that lies among the
// lights, with a diffuse and a GGX term.
#version 450
#extension GL_GOOGLE_include_directive : require
#define SIGHTLINE_LIGHTS_BINDING binding = 0
#include "../../include/sightline/lights.glsl"

layout(local_size_x = 64) in;
layout(std430, binding = 1) readonly buffer Lights { vec4 spheres[]; };
layout(std430, binding = 2) writeonly buffer Picture { float picture[]; };

const uvec2 size = uvec2(1920u, 1080u);

float reflected(vec4 sphere, vec3 position, vec3 normal, vec3 to_eye) {
    const float roughness = 0.1;
    vec3 to_light = sphere.xyz - position;
    float square = dot(to_light, to_light);
    float falloff = 1.0 - square / (sphere.w * sphere.w);
    if (falloff <= 0.0) return 0.0;
    to_light *= inversesqrt(square);
    vec3 middle = normalize(to_light + to_eye);
    float facing = max(dot(normal, to_light), 0.0), aligned = dot(normal, middle);
    float spread = aligned * aligned * (roughness - 1.0) + 1.0;
    float fresnel = 0.04 + 0.96 * pow(1.0 - abs(dot(middle, to_eye)), 5.0);
    float shadowing = 0.5 / (facing + abs(dot(normal, to_eye)) + roughness);
    return falloff * falloff * facing * (0.3 + roughness / (spread * spread) * fresnel * shadowing);
}

void main() {
    uvec2 block = uvec2(gl_WorkGroupID.x % (size.x / 8u), gl_WorkGroupID.x / (size.x / 8u));
    uvec2 pixel = block * 8u + uvec2(gl_LocalInvocationIndex % 8u, gl_LocalInvocationIndex / 8u);
    vec2 screen = (vec2(pixel) + 0.5 - vec2(size) / 2.0) / (float(size.y) / 2.0);
    vec3 ray = vec3(screen * tan(radians(35.0)), -1.0);
    vec3 position = ray * (100.0 + 70.0 * screen.y + 20.0 * sin(3.0 * screen.x));
    vec3 normal = normalize(vec3(cos(3.0 * screen.x), 2.0, 1.0)), to_eye = -normalize(ray);

    float sum = 0.0;
    SightlineLights lights = sightline_lights_at(position);
    for (uint id; sightline_next_light(lights, id);) {
        sum += reflected(spheres[id], position, normal, to_eye);
    }
    picture[pixel.y * size.x + pixel.x] = sum;
}
