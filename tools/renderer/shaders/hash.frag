#version 450
#extension GL_GOOGLE_include_directive : require
#include "broken_depth.glsl"

// Adds a see-through surface to its samples' sums, and notes that its instance shows.

layout(early_fragment_tests) in;
layout(location = 0) flat in uint id;
layout(location = 0) out float result;

layout(binding = 2, std430) buffer Seen { uint seen_bits[]; };

void main() {
    if (depth_is_broken()) discard;
    uint bit = 1u << (id % 32u);
    if ((seen_bits[id / 32u] & bit) == 0u) atomicOr(seen_bits[id / 32u], bit);

    // From 1 to 256: never 0, so that any loss shows, and small enough for 65,536 exact layers.
    const uint golden_ratio = 0x9E3779B9u;
    result = float((id * golden_ratio >> 24) + 1u);
}
