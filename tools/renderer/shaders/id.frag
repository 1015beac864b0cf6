#version 450
#extension GL_GOOGLE_include_directive : require
#include "broken_depth.glsl"

layout(location = 0) flat in uint id;

// A float holds every id exactly, and unlike an integer it can be blended by its minimum.
layout(location = 0) out float result;

void main() {
    if (depth_is_broken()) discard;
    result = float(id);
}
