// Walks the lights of a point: its cluster's, or else all of the frame's. One program does both, so
// that a light adds the very same floats either way.

#ifndef OPENGL_3_3
#define SIGHTLINE_LIGHTS_BINDING binding = 3
#include "../../../include/sightline/lights.glsl"
#endif

layout(binding = 5) uniform sampler2D lights;

const uint no_light = 0xFFFFFFFFu;

vec4 light_row(uint light, int row) { return texelFetch(lights, record_texel(light, row), 0); }

struct LightWalk {
#ifndef OPENGL_3_3
    SightlineLights cluster;
#endif
    uint scanned;
    uint near_bits;  // Of the last 32 that were scanned.
};

LightWalk start_walk(vec3 point) {
    LightWalk walk;
#ifndef OPENGL_3_3
    if (frame.lights_are_clustered) walk.cluster = sightline_lights_at(point);
#endif
    walk.scanned = 0u;
    walk.near_bits = 0u;
    return walk;
}

// GLSL 3.30 has no findLSB.
uint take_lowest_bit(inout uint bits) {
    uint lowest = bits & (~bits + 1u);
    bits ^= lowest;
    return (floatBitsToUint(float(lowest)) >> 23) - 127u;
}

// Returns false after the last light. A step may give `no_light`. Scanning for those that are near
// keeps the rest out of the caller's loop, all of which a software driver would run for each.
bool next_light(inout LightWalk walk, vec3 point, out uint light) {
    light = no_light;
#ifndef OPENGL_3_3
    if (frame.lights_are_clustered) return sightline_next_light(walk.cluster, light);
#endif
    if (walk.near_bits == 0u) {
        if (walk.scanned >= frame.light_count) return false;
        uint count = min(frame.light_count - walk.scanned, 32u);
        for (uint bit = 0u; bit < count; ++bit) {
            vec4 sphere = light_row(walk.scanned + bit, 0);
            vec3 offset = sphere.xyz - point;
            if (0.99 * squared_length(offset) < sphere.w) walk.near_bits |= 1u << bit;
        }
        walk.scanned += 32u;
    }
    if (walk.near_bits != 0u) light = walk.scanned - 32u + take_lowest_bit(walk.near_bits);
    return true;
}

struct Incidence {
    bool reaches;  // The point is within the light's range and cone.
    vec3 to_light;
    vec3 irradiance;
    int shadow_slot;
};

// By the falloffs of glTF's KHR_lights_punctual. Angles are squared chords of the unit sphere,
// which floats hold well even for a needle.
precise Incidence incidence(uint light, vec3 point) {
    vec4 sphere = light_row(light, 0);
    vec4 cone = light_row(light, 1);
    vec4 colour = light_row(light, 2);
    vec4 rest = light_row(light, 3);
    vec3 offset = rest.x != 0.0 ? -cone.xyz : sphere.xyz - point;
    float squared = max(squared_length(offset), 1e-30);
    vec3 to_light = offset * inversesqrt(squared);
    float inside_cone = cone.w - squared_length(to_light + cone.xyz);

    float share_of_range = squared / sphere.w;
    float spot = clamp(inside_cone * colour.w, 0.0, 1.0);
    float falloff = spot * spot * (1.0 - share_of_range * share_of_range) / max(squared, rest.y);
    return Incidence(squared < sphere.w && inside_cone > 0.0, to_light, colour.rgb * falloff,
                     int(rest.z));
}
