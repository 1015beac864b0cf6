#version 450

layout(push_constant) uniform Camera { mat4 view, projection; };
layout(binding = 0) readonly buffer Models { mat4 models[]; };

layout(location = 0) in uint id;  // One for each instance.
layout(location = 0) flat out uint colour;

void main() {
    vec3 corner = vec3(ivec3(gl_VertexIndex) >> ivec3(0, 1, 2) & 1) * 2.0 - 1.0;
    gl_Position = projection * view * (models[id] * vec4(corner, 1.0));
    colour = id + 1u;
}
