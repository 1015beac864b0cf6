#version 450
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"
#include "targets.glsl"

// Shades from the ids, the depths and the glass alone. None of those depends on the draw order,
// so every method gives the same bytes.

layout(binding = 6, rgba8) uniform writeonly image2D shaded;

const uint background = 1u << 24;
const vec3 to_sun = normalize(vec3(0.55, 0.7, 0.35));
const vec3 sunlight = vec3(1.0, 0.9, 0.74) * 0.72;
const vec3 zenith = vec3(0.2, 0.42, 0.9);
const vec3 horizon = vec3(0.82, 0.9, 1.0);
const vec3 ground = vec3(0.5, 0.52, 0.55);

uint id_at(ivec2 pixel) {
    return in_viewport(pixel) ? uint(texelFetch(ids, pixel, 0).r) : background;
}

vec3 unproject(ivec2 pixel, float depth) {
    vec4 point = frame.from_pixel * vec4(vec2(pixel) + 0.5, depth, 1.0);
    return point.xyz / point.w;
}

float depth_at(ivec2 pixel) { return texelFetch(depths, pixel, 0).r; }

// The surface's derivative along `axis`. Depth is linear across a triangle, so the side on which
// it bends less is the one that stays on this pixel's triangle.
vec3 tangent(ivec2 pixel, ivec2 axis, uint id, float depth) {
    float slope = 0.0;
    float least_bend = 8.0;
    for (int side = -1; side <= 1; side += 2) {
        ivec2 next = pixel + side * axis;
        if (id_at(next) != id) continue;
        float rise = depth_at(next) - depth;
        ivec2 beyond = next + side * axis;
        float bend = id_at(beyond) == id ? abs(depth_at(beyond) - depth - 2.0 * rise) : 4.0;
        if (bend < least_bend) {
            least_bend = bend;
            slope = rise * float(side);
        }
    }
    return unproject(pixel + axis, depth + slope) - unproject(pixel, depth);
}

// How much of the sky the surfaces around the pixel leave open, from 0 to 1.
float openness(ivec2 pixel, vec3 point, vec3 normal, float pixel_size) {
    const int taps = 24;
    const float golden_angle = 2.39996;
    float reach = 0.035 * float(frame.viewport.w) + 1.0;
    float blocked = 0.0;
    for (int tap = 0; tap < taps; ++tap) {
        float angle = golden_angle * float(tap);
        float radius = 1.0 + reach * (float(tap) + 0.5) / float(taps);
        ivec2 other = pixel + ivec2(round(radius * vec2(cos(angle), sin(angle))));
        if (id_at(other) == background) continue;
        vec3 to_other = (unproject(other, depth_at(other)) - point) / (pixel_size * reach);
        float rise = max(dot(normal, normalize(to_other)) - 0.1, 0.0);
        blocked += rise / (1.0 + 0.5 * dot(to_other, to_other));
    }
    return clamp(1.0 - 2.2 * blocked / float(taps), 0.25, 1.0);
}

vec3 sky(vec3 ray) {
    vec3 colour = mix(horizon, ray.y > 0.0 ? zenith : ground, pow(abs(ray.y) + 1e-6, 0.6));
    return colour + sunlight * 0.3 * pow(max(dot(ray, to_sun), 1e-6), 24.0);
}

vec3 surface(ivec2 pixel, uint id, vec3 ray, vec3 ray_start) {
    float depth = depth_at(pixel);
    vec3 point = unproject(pixel, depth);
    float pixel_size = distance(point, unproject(pixel + ivec2(1, 0), depth));
    vec3 across = cross(tangent(pixel, ivec2(1, 0), id, depth) / pixel_size,
                        tangent(pixel, ivec2(0, 1), id, depth) / pixel_size);
    vec3 normal = faceforward(normalize(across), ray, across);

    vec3 ambient = mix(vec3(0.27, 0.25, 0.23), vec3(0.3, 0.35, 0.45), 0.5 + 0.5 * normal.y);
    float headlight = 0.12 * -dot(normal, ray);
    vec3 light = ambient + headlight + sunlight * max(dot(normal, to_sun), 0.0);
    vec3 lit = instance_colour(id).rgb * light * openness(pixel, point, normal, pixel_size);
    return mix(horizon, lit, exp(-distance(point, ray_start) / frame.haze_distance));
}

vec3 behind_glass(vec3 colour, ivec2 pixel) {
    vec4 sums = texelFetch(see_through, pixel, 0);
    if (sums.a == 0.0) return colour;
    vec3 tint = 0.8 * sums.rgb / (sums.a * colour_steps);
    return mix(tint, colour, exp(-sums.a / density_steps));
}

vec3 to_srgb(vec3 linear) {
    vec3 compressed = linear * inversesqrt(0.8 + 0.25 * linear * linear);
    return pow(clamp(compressed, 1e-6, 1.0), vec3(1.0 / 2.2));
}

void main() {
    ivec2 within = ivec2(gl_GlobalInvocationID.xy);
    ivec2 pixel = frame.viewport.xy + within;
    if (!in_viewport(pixel)) return;

    vec3 ray_start = unproject(pixel, frame.near_depth);
    vec3 ray = normalize(unproject(pixel, 0.5) - ray_start);
    uint id = id_at(pixel);
    vec3 colour = id == background ? sky(ray) : surface(pixel, id, ray, ray_start);
    imageStore(shaded, within, vec4(to_srgb(behind_glass(colour, pixel)), 1.0));
}
