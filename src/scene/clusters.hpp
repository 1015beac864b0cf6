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

/// Groups triangles by place and size rather than by shared edges, since a building merged into one
/// mesh is thousands of unconnected parts. Each run of `leaf_size` clusters is one region too.
/// A cluster with a vertex that is not finite has infinite bounds.
ClusteredTriangles cluster_triangles(std::span<const Vec3> positions,
                                     std::span<const std::uint32_t> indices);

}  // namespace sightline
