#version 450
#extension GL_GOOGLE_include_directive : require
#include "broken_depth.glsl"

// Only Mesa's software drivers need a fragment shader to draw depth.

layout(location = 0) flat in uint id;

void main() {
    if (depth_is_broken()) discard;
}
