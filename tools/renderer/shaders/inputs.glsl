// What the renderer's shaders read. shader_inputs.hpp describes the fields.

#include "exact.glsl"

const int clip_plane_count = 7;
const int cascade_count = 4;
const int shadowed_light_count = 8;

layout(binding = 0, std140) uniform View {
    mat4 to_clip;
    vec4 origin_high;
    vec4 origin_low;
    vec4 clip_planes[clip_plane_count];
    uint lost_id;
} view;

struct ShadowMap {
    mat4 to_clip;
    vec4 end_plane;
    vec2 corner;
    float texels;
    float texel_width;
};

layout(binding = 1, std140) uniform Frame {
    mat4 from_pixel;
    ivec4 viewport;
    vec3 to_sun;
    float dusk;
    vec3 sunlight;
    float haze_distance;
    float near_depth;
    int samples;
    uint light_count;
    bool lights_are_clustered;
    ivec4 shadowed_lights[shadowed_light_count];
    ShadowMap maps[cascade_count + 6 * shadowed_light_count];
} frame;

// Records of four texels lie in rows of an image. OpenGL 3.3 has no storage buffers, and a device
// may limit a buffer of texels to 16,384 records.
ivec2 record_texel(uint record, int part) {
    return ivec2(int(record & 1023u) * 4 + part, record >> 10);
}

layout(binding = 4) uniform usampler2D instances;

vec4 instance_row(uint id, int row) {
    return uintBitsToFloat(texelFetch(instances, record_texel(id, row), 0));
}

// Linear, with alpha.
precise vec4 instance_colour(uint id) {
    uint word = texelFetch(instances, record_texel(id, 3), 0).w;
    vec4 stored = vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u) * (1.0 / 255.0);
    return vec4(stored.rgb * stored.rgb, stored.a);
}

// Relative to the view's origin.
precise vec3 unproject(ivec2 pixel, float depth) {
    vec4 point = transformed(frame.from_pixel, vec3(vec2(pixel) + 0.5, depth));
    return point.xyz / point.w;
}

// See-through surfaces add whole numbers to a float target. Such sums are exact, and so the same
// in any order. These are the steps in which the root of a colour and an optical density are
// counted.
const float colour_steps = 128.0;
const float density_steps = 16.0;
