// What docs/hosts.md takes for granted.
#pragma once

#include <epoxy/gl.h>

struct Vertex {
    Vec3 position;
    Vec3 normal;
};

extern std::vector<Vertex> vertices;
extern std::vector<std::uint16_t> strip;
extern Matrix4 model_matrix;
extern std::uint32_t width, height;
