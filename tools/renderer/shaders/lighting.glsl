// The light on a surface, opaque or not.

#include "light_list.glsl"
#include "shadows.glsl"

precise vec3 horizon() { return between(vec3(0.82, 0.9, 1.0), vec3(0.3, 0.17, 0.16), frame.dusk); }

// In ascending id, and with nothing added for a light that does not reach the point. So any list
// that holds those that do gives the same sum.
precise vec3 model_lights(vec3 point, vec3 normal) {
    vec3 sum = vec3(0.0);
    uint shadowed = 0u;
    LightWalk walk = start_walk(point);
    for (uint light; next_light(walk, point, light);) {
        if (light == no_light) continue;
        Incidence ray = incidence(light, point);
        float cosine = dot3(normal, ray.to_light);
        if (!ray.reaches || !(cosine > 0.0)) continue;
        if (ray.shadow_slot >= 0) {
            shadowed |= 1u << ray.shadow_slot;
        } else {
            sum += ray.irradiance * cosine;
        }
    }
    while (shadowed != 0u) {
        ivec4 slot = frame.shadowed_lights[take_lowest_bit(shadowed)];
        Incidence ray = incidence(uint(slot.x), point);
        sum += ray.irradiance * dot3(normal, ray.to_light) *
               light_share(slot.y, slot.z, point, normal, ray.to_light);
    }
    return sum;
}

// `ray` is the unit direction from the eye. `openness` is the share of the sky that the point sees.
precise vec3 light_on(vec3 point, vec3 normal, vec3 ray, float openness) {
    vec3 sky = between(vec3(0.27, 0.25, 0.23), vec3(0.3, 0.35, 0.45), 0.5 + 0.5 * normal.y);
    vec3 dimming = between(vec3(1.0), vec3(0.1, 0.12, 0.19), frame.dusk);
    vec3 ambient = (sky - 0.12 * dot3(normal, ray)) * dimming;
    float cosine = dot3(normal, frame.to_sun);
    vec3 sun = cosine > 0.0 ? frame.sunlight * cosine * sun_share(point, normal) : vec3(0.0);
    return (ambient + sun) * openness + model_lights(point, normal) * (0.5 + 0.5 * openness);
}

// From the surface's steps to the next column and row. A line or a point faces the eye.
precise vec3 normal_of(vec3 across, vec3 down, vec3 ray) {
    float scale = inversesqrt(squared_length(across));
    vec3 normal = cross3(across * scale, down * scale);
    float squared = squared_length(normal);
    if (!(squared > 0.0 && squared < 1e30)) return -ray;
    return normal * inversesqrt(squared) * (dot3(normal, ray) < 0.0 ? 1.0 : -1.0);
}

precise vec3 ray_at(ivec2 pixel) {
    return unit(unproject(pixel, 0.5) - unproject(pixel, frame.near_depth));
}
