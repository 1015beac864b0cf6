// The baseline: a thread for each cluster tests its box against every light's sphere, which the
// workgroup fetches in batches, and fills a list of a fixed size.
#version 450

layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Boxes { vec4 corners[]; };
layout(std430, binding = 1) readonly buffer Lights { vec4 spheres[]; };
layout(std430, binding = 2) writeonly buffer Lists { uint lists[]; };

shared vec4 batch[64];

void main() {
    uint cluster = gl_GlobalInvocationID.x;
    uint room = uint(lists.length() / (corners.length() / 2));
    vec3 low = corners[cluster * 2u].xyz, high = corners[cluster * 2u + 1u].xyz;
    uint count = 0u;
    for (uint first = 0u; first < uint(spheres.length()); first += 64u) {
        barrier();
        batch[gl_LocalInvocationIndex] = spheres[first + gl_LocalInvocationIndex];
        barrier();
        for (uint i = 0u; i < 64u; ++i) {
            vec3 gap = clamp(batch[i].xyz, low, high) - batch[i].xyz;
            if (dot(gap, gap) <= batch[i].w * batch[i].w && count + 1u < room) {
                lists[cluster * room + ++count] = first + i;
            }
        }
    }
    lists[cluster * room] = count;
}
