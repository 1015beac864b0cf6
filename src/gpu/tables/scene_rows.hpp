#pragma once

#include "geometry/split_point.hpp"
#include "gpu/tables/draw_order.hpp"

// The scene's contents, as rows of the device's tables.
namespace sightline::gpu {

/// Whether shaders can test the box without overflow.
bool is_testable(const WorldBox& box);

/// `distances` is the instance's row of those, if it has a range.
Item item_row(const SceneData& scene, std::uint32_t slot, Seat seat, std::uint32_t distances);
Distances distances_row(const SceneData& scene, const InstanceRecord& instance);
Leaf leaf_row(const LeafSummary& leaf);
LocalBox local_box_row(const OrientedBox& box);
ClusterBounds cluster_row(const Cluster& cluster);

/// The part of a patch that its mesh decides: up to `group_size` clusters from `first_part`. The
/// mesh's clusters start at the row `first_cluster`.
Patch mesh_patch(std::span<const Cluster> clusters, std::uint32_t first_part,
                 std::uint32_t first_cluster);
Patch placed_patch(Patch patch, const InstanceRecord& instance, const WorldBox& box);

}  // namespace sightline::gpu
