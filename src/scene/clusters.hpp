#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sightline/mesh.hpp"

namespace sightline {

struct ClusteredTriangles {
    std::vector<std::uint32_t> indices;  ///< The same triangles, cluster by cluster.
    std::vector<Cluster> clusters;
};

/// Each cluster has up to 128 triangles and 255 vertices, and each run of `leaf_size` clusters lies
/// close together. A cluster with a vertex that is not finite has infinite bounds.
ClusteredTriangles cluster_triangles(std::span<const Vec3> positions,
                                     std::span<const std::uint32_t> indices);

}  // namespace sightline
