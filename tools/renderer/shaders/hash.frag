#version 450
#extension GL_GOOGLE_include_directive : require
#include "broken_depth.glsl"

// Adds a see-through surface to its samples' sums, and notes that its instance shows.

layout(location = 0) flat in uint id;
layout(location = 0) out vec4 result;

// Without storage buffers, the host asks with a query for each instance.
#ifndef OPENGL_3_3
layout(early_fragment_tests) in;
layout(binding = 2, std430) buffer Seen { uint seen_bits[]; };
#endif

void main() {
    if (depth_is_broken()) discard;
#ifndef OPENGL_3_3
    uint bit = 1u << (id % 32u);
    if ((seen_bits[id / 32u] & bit) == 0u) atomicOr(seen_bits[id / 32u], bit);
#endif

    // From 1 to 256: never 0, so that any loss shows, and small enough for 65,536 exact layers.
    const uint golden_ratio = 0x9E3779B9u;
    // Where the order of draws must show, alpha fades the layers before, but too little to hide one.
    result = vec4(float((id * golden_ratio >> 24) + 1u), 0.0, 0.0, 1.0 / 1024.0);
}
