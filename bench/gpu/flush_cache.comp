// Reads a buffer that is larger than the cache.
#version 450

layout(local_size_x = 256) in;
layout(std430, binding = 0) buffer ballast {
    uvec4 values[];
};

void main() {
    // Never true, but the compiler cannot know that.
    if (values[gl_GlobalInvocationID.x] == uvec4(1, 2, 3, 4)) values[0] = uvec4(0);
}
