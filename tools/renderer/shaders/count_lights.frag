#version 450
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"
#include "light_list.glsl"
#include "targets.glsl"

// The length of a pixel's list, and how many of those lights reach its surface. -1 where it has
// none.

layout(location = 0) out vec2 result;

void main() {
    ivec2 pixel = own_pixel();
    result = vec2(0.0, -1.0);
    if (id_at(pixel) == background) return;

    vec3 point = unproject(pixel, depth_at(pixel));
    result = vec2(0.0);
    LightWalk walk = start_walk(point);
    for (uint light; next_light(walk, point, light);) {
        if (light != no_light) result += vec2(1.0, incidence(light, point).reaches ? 1.0 : 0.0);
    }
    if (!frame.lights_are_clustered) result.x = float(frame.light_count);
}
