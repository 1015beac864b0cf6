// The host's own description of what it draws. It knows nothing of Sightline.
#pragma once

#include "host.hpp"

using Point = std::array<float, 3>;

struct World {
    struct Mesh {
        std::uint32_t first_index, index_count;
        std::int32_t first_vertex;
        Point low, high;
        Material material;
    };
    struct Instance {
        std::uint32_t mesh;
        bool mirrored;
    };

    std::vector<Point> positions;
    std::vector<std::uint32_t> indices;
    std::vector<Mesh> meshes;
    std::vector<Instance> instances;  ///< By id, like the placements.
    std::vector<Matrix> placements;
};

/// The triangles of any file that Assimp reads.
World load_world(const char* file);

/// A block before the origin, with a grid of crates behind it.
World make_yard();

Camera look_at(const Point& eye, const Point& target, float aspect);

/// From a CSV file with a heading, whose rows are an eye and a target.
std::vector<Camera> load_path(const char* file, float aspect);
