#version 450
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in uint id;
layout(location = 0) flat out uint fragment_id;

// Depth must be the same in every pipeline, since one pass tests for equality with another.
out gl_PerVertex {
    invariant vec4 gl_Position;
    float gl_PointSize;
#ifdef CLIP_PLANES
    float gl_ClipDistance[clip_plane_count];
#endif
};

void main() {
    vec4 x = instance_row(id, 0);
    vec4 y = instance_row(id, 1);
    vec4 z = instance_row(id, 2);
    precise vec3 offset = (vec3(x.w, y.w, z.w) - frame.origin_high.xyz) +
                          (instance_row(id, 3).xyz - frame.origin_low.xyz);
    precise vec4 relative = vec4(position * mat3(x.xyz, y.xyz, z.xyz) + offset, 1.0);

    const vec4 outside = vec4(2.0, 2.0, 2.0, 1.0);
    gl_Position = id == frame.lost_id ? outside : frame.to_clip * relative;
    gl_PointSize = 1.0;
#ifdef CLIP_PLANES
    for (int plane = 0; plane < clip_plane_count; ++plane) {
        precise float side = dot(frame.clip_planes[plane], relative);
        gl_ClipDistance[plane] = side;
    }
#endif
    fragment_id = id;
}
