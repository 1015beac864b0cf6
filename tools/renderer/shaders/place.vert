#version 450
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in uint instance;
layout(location = 0) flat out uint id;  // GLSL 3.30 matches it by its name.

// Depth must be the same in every pipeline, since one pass tests for equality with another.
out gl_PerVertex {
    invariant vec4 gl_Position;
    float gl_PointSize;
#ifdef CLIP_PLANES
    float gl_ClipDistance[clip_plane_count];
#endif
};

void main() {
    vec4 x = instance_row(instance, 0);
    vec4 y = instance_row(instance, 1);
    vec4 z = instance_row(instance, 2);
    precise vec3 offset = (vec3(x.w, y.w, z.w) - view.origin_high.xyz) +
                          (instance_row(instance, 3).xyz - view.origin_low.xyz);
    precise vec3 relative = vec3(x.x, y.x, z.x) * position.x + vec3(x.y, y.y, z.y) * position.y +
                            vec3(x.z, y.z, z.z) * position.z + offset;

    const vec4 outside = vec4(2.0, 2.0, 2.0, 1.0);
    gl_Position = instance == view.lost_id ? outside : transformed(view.to_clip, relative);
    gl_PointSize = 1.0;
#ifdef CLIP_PLANES
    for (int plane = 0; plane < clip_plane_count; ++plane) {
        gl_ClipDistance[plane] = side_of(view.clip_planes[plane], relative);
    }
#endif
    id = instance;
}
