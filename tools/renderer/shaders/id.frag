#version 450

layout(location = 0) flat in uint id;

// A float holds every id exactly, and unlike an integer it can be blended by its minimum.
layout(location = 0) out float result;

void main() { result = float(id); }
