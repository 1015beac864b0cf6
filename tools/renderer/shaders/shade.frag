#version 450
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"
#include "lighting.glsl"
#include "targets.glsl"

// Shades from the ids, the depths, the glass and the shadow maps alone. None of those depends on
// the draw order, so every method gives the same bytes.

layout(location = 0) out vec4 result;

// The surface's derivative along `axis`. Depth is linear across a triangle, so the side on which
// it bends less is the one that stays on this pixel's triangle.
precise vec3 tangent(ivec2 pixel, ivec2 axis, uint id, float depth) {
    float slope = 0.0;
    float least_bend = 8.0;
    for (int side = -1; side <= 1; side += 2) {
        ivec2 next = pixel + side * axis;
        if (id_at(next) != id) continue;
        float rise = depth_at(next) - depth;
        ivec2 beyond = next + side * axis;
        precise float bend = id_at(beyond) == id ? abs(depth_at(beyond) - depth - 2.0 * rise) : 4.0;
        if (bend < least_bend) {
            least_bend = bend;
            slope = rise * float(side);
        }
    }
    return unproject(pixel + axis, depth + slope) - unproject(pixel, depth);
}

// How much of the sky the surfaces around the pixel leave open, from 0 to 1.
precise float openness(ivec2 pixel, vec3 point, vec3 normal, float pixel_size) {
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
        float rise = max(dot3(normal, unit(to_other)) - 0.1, 0.0);
        blocked += rise / (1.0 + 0.5 * squared_length(to_other));
    }
    return clamp(1.0 - 2.2 * blocked / float(taps), 0.25, 1.0);
}

precise vec3 sky(vec3 ray) {
    vec3 zenith = between(vec3(0.2, 0.42, 0.9), vec3(0.012, 0.03, 0.12), frame.dusk);
    vec3 ground = between(vec3(0.5, 0.52, 0.55), vec3(0.03, 0.03, 0.04), frame.dusk);
    vec3 colour = between(horizon(), ray.y > 0.0 ? zenith : ground,
                      pow(abs(ray.y) + 1e-6, 0.6 - 0.25 * frame.dusk));
    return colour + frame.sunlight * 0.3 * pow(max(dot3(ray, frame.to_sun), 1e-6), 24.0);
}

precise vec3 surface(ivec2 pixel, uint id, vec3 ray) {
    float depth = depth_at(pixel);
    vec3 point = unproject(pixel, depth);
    float pixel_size = sqrt(squared_length(unproject(pixel + ivec2(1, 0), depth) - point));
    vec3 normal = normal_of(tangent(pixel, ivec2(1, 0), id, depth),
                            tangent(pixel, ivec2(0, 1), id, depth), ray);
    vec3 light = light_on(point, normal, ray, openness(pixel, point, normal, pixel_size));
    float away = sqrt(squared_length(point - unproject(pixel, frame.near_depth)));
    vec3 air = horizon() * (1.0 - 0.6 * frame.dusk);
    return between(air, instance_colour(id).rgb * light, decay(away / frame.haze_distance));
}

precise vec3 behind_glass(vec3 colour, ivec2 pixel) {
    vec4 sums = texelFetch(see_through, pixel, 0);
    if (sums.a == 0.0) return colour;
    vec3 root = sums.rgb / (sums.a * colour_steps);
    return between(root * root, colour, decay(sums.a / density_steps));
}

precise vec3 to_srgb(vec3 linear) {
    vec3 compressed = linear * inversesqrt(0.8 + 0.25 * linear * linear);
    return pow(clamp(compressed, 1e-6, 1.0), vec3(1.0 / 2.2));
}

void main() {
    ivec2 pixel = own_pixel();
    vec3 ray = ray_at(pixel);
    uint id = id_at(pixel);
    vec3 colour = id == background ? sky(ray) : surface(pixel, id, ray);
    result = vec4(to_srgb(behind_glass(colour, pixel)), 1.0);
}
