// What every shader of the renderer reads. shader_inputs.hpp describes the fields.

const int clip_plane_count = 7;

layout(binding = 0, std140) uniform Frame {
    mat4 to_clip;
    mat4 from_pixel;
    vec4 origin_high;
    vec4 origin_low;
    vec4 clip_planes[clip_plane_count];
    ivec4 viewport;
    int samples;
    uint lost_id;
    float haze_distance;
    float near_depth;
} frame;

// Not a storage buffer, which lavapipe limits to two million records.
layout(binding = 1) uniform usamplerBuffer instances;

vec4 instance_row(uint id, int row) {
    return uintBitsToFloat(texelFetch(instances, int(id) * 4 + row));
}

// Linear, with alpha.
vec4 instance_colour(uint id) {
    vec4 stored = unpackUnorm4x8(texelFetch(instances, int(id) * 4 + 3).w);
    return vec4(stored.rgb * stored.rgb, stored.a);
}

// See-through surfaces add whole numbers to a float target. Such sums are exact, and so the same
// in any order. These are the steps in which a colour and an optical density are counted.
const float colour_steps = 255.0;
const float density_steps = 16.0;
