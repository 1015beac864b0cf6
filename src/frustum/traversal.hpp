#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "frustum/view_frustum.hpp"
#include "scene/scene_data.hpp"

// Everything here only reads the scene, allocates nothing, and may run on any number of threads.
// Ids come in the order of the hierarchy: the unbounded leaves, then depth first by lane.

namespace sightline {

/// Where a traversal appends the host's ids.
struct IdList {
    /// Has room for the instances that the traversal can reach, plus `leaf_size`: whole vectors
    /// are written.
    std::uint32_t* ids = nullptr;
    std::uint32_t count = 0;
};

/// Appends every instance that the view may draw.
void cull_frustum(const SceneData& scene, const ViewFrustum& frustum, IdList& list) noexcept;

/// The same for several views, each to its own list. Up to 32 share one traversal.
void cull_frusta(const SceneData& scene, std::span<const ViewFrustum> frusta,
                 std::span<IdList> lists) noexcept;

// The steps of `cull_frustum`, for a caller that walks the hierarchy itself or splits the work.

struct ChildrenInView {
    std::uint32_t lanes = 0;                     ///< A bit for each child that may be in view.
    std::array<PlaneMask, node_size> crossed{};  ///< To pass down to each of them.
};

/// Tests a node's children against the planes in `crossed`: `all_planes` at the root.
ChildrenInView test_children(const ViewFrustum& frustum, const Node& node,
                             PlaneMask crossed) noexcept;

/// The lanes that the view may draw, after layers, hiding, margins, oriented boxes,
/// `min_pixels`, ranges of distance and a shadow view's caster volume. It takes unbounded leaves
/// too.
LaneMask test_leaf(const SceneData& scene, const ViewFrustum& frustum, std::uint32_t leaf,
                   PlaneMask crossed) noexcept;

/// Appends what the view may draw below one child, or in one unbounded leaf.
void cull_subtree(const SceneData& scene, const ViewFrustum& frustum, Child child,
                  PlaneMask crossed, IdList& list) noexcept;

/// The lanes of a leaf that are not hidden and share a bit with `layers`.
LaneMask lanes_in_layers(const Hierarchy& tree, std::uint32_t leaf, LayerMask layers) noexcept;

/// Appends the instances in `layers` whose bounds are not trusted.
void append_unbounded(const SceneData& scene, LayerMask layers, IdList& list) noexcept;

/// Appends the ids of some lanes of a leaf.
void append_lanes(const SceneData& scene, std::uint32_t leaf, LaneMask lanes,
                  IdList& list) noexcept;

}  // namespace sightline
