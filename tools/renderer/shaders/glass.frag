#version 450
#extension GL_GOOGLE_include_directive : require
#include "broken_depth.glsl"
#include "inputs.glsl"
#include "lighting.glsl"

// Adds a see-through surface's optical density, and its lit colour weighted by that.

layout(location = 0) flat in uint id;
layout(location = 0) out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float depth = gl_FragCoord.z;
    vec2 next_depths = depth + vec2(dFdx(depth), dFdy(depth));
    if (depth_is_broken()) discard;

    vec3 point = unproject(pixel, depth);
    vec3 ray = ray_at(pixel);
    vec3 normal = normal_of(unproject(pixel + ivec2(1, 0), next_depths.x) - point,
                            unproject(pixel + ivec2(0, 1), next_depths.y) - point, ray);
    vec4 colour = instance_colour(id);
    precise vec3 lit = clamp(colour.rgb * light_on(point, normal, ray, 1.0), 0.0, 4.0);
    precise float density = -0.693147 * log2(1.0 - min(colour.a, 0.9));
    precise vec4 steps = floor(vec4(sqrt(lit) * colour_steps, density * density_steps) + 0.5);
    result = max(steps.a, 1.0) * vec4(steps.rgb, 1.0);
}
