#pragma once

#include <cstdint>
#include <span>

#include "scene/extents.hpp"
#include "scene/scene_data.hpp"
#include "scene/world_box.hpp"

// Writing instances into the lanes of leaves.

namespace sightline {

/// The share of its girth by which a leaf may grow to keep instances that move.
inline constexpr double leeway_share = 1.0 / 16;

/// An instance's summary, without its extent.
inline Summary traits_of(const SceneData& scene, const InstanceRecord& instance) noexcept {
    const LayerMask layers = layers_of(instance);
    return {{}, layers, layers, instance.margin_pixels, scene.detail_of(instance).ranged};
}

inline Summary summary_of(const SceneData& scene, const InstanceRecord& instance,
                          const AlignedBox& box) noexcept {
    Summary summary = traits_of(scene, instance);
    if (box.bounded) summary.extent = extent_around(box.centre, box.half);
    return summary;
}

/// Writes the box of a lane of a leaf that has boxes.
inline void write_box(Hierarchy& tree, std::uint32_t item, const AlignedBox& box) noexcept {
    const std::uint32_t lane = item % leaf_size;
    Leaf& leaf = tree.leaves[item / leaf_size];
    const float padding =
        store_box(tree.lanes[item / leaf_size].boxes, lane, leaf.origin, box.centre, box.half);
    const bool exact = box.exact && padding * 4096 <= box.half[0] + box.half[1] + box.half[2];
    leaf.exact = (leaf.exact & ~(LaneMask{1} << lane)) | LaneMask{exact} << lane;
}

/// Puts all of an instance but its box in a lane.
void write_member(SceneData& scene, std::uint32_t item, std::uint32_t slot) noexcept;

/// Puts an instance in a lane. The leaf's count and summary are left to the caller.
void write_lane(SceneData& scene, std::uint32_t item, std::uint32_t slot,
                const AlignedBox& box) noexcept;

/// Gives a leaf exactly these instances, a tight summary and a new origin. Its parent is not told.
void fill_leaf(SceneData& scene, std::uint32_t index,
               std::span<const std::uint32_t> slots) noexcept;

/// Tightens all of a leaf's summary but its extent.
void gather_traits(SceneData& scene, std::uint32_t index) noexcept;

/// An empty leaf for still instances that have boxes. It hangs nowhere.
std::uint32_t add_bounded_leaf(Hierarchy& tree, bool on_gpu);

/// An empty leaf for instances whose bounds are not trusted.
std::uint32_t add_unbounded_leaf(Hierarchy& tree);

}  // namespace sightline
