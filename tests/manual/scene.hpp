// What docs/scene.md takes for granted.
#pragma once

struct Vertex {
    Vec3 position;
    Vec3 normal;
};

struct Body {
    Matrix4 matrix;
    float mass;
};

extern std::vector<Vertex> vertices;
extern std::vector<std::uint16_t> strip;
extern std::vector<Body> bodies;
extern std::vector<InstanceHandle> handles;
extern MeshHandle tree, billboard;
