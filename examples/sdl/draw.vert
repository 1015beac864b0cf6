#version 450

layout(set = 0, binding = 0) readonly buffer Placements { mat4 placements[]; };
layout(set = 1, binding = 0) uniform Camera { mat4 view, projection; vec3 eye; };

layout(location = 0) in vec3 position;
layout(location = 1) in uint id;  // One for each instance.
layout(location = 0) flat out uint colour;

void main() {
    vec3 from_eye = mat3(placements[id]) * position + (placements[id][3].xyz - eye);
    gl_Position = projection * (view * vec4(from_eye, 1.0));
    gl_PointSize = 1.0;
    colour = id + 1u;
}
