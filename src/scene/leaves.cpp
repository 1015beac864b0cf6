#include "scene/leaves.hpp"

#include <algorithm>
#include <array>

#include "scene/tree.hpp"
#include "support/prefetch.hpp"

namespace sightline {

void write_member(SceneData& scene, std::uint32_t item, std::uint32_t slot) noexcept {
    InstanceRecord& instance = scene.instances[slot];
    const std::uint32_t leaf = item / leaf_size;
    const std::uint32_t lane = item % leaf_size;
    instance.item = item;
    instance.edit = Edit::none;
    scene.hierarchy.ids[leaf][lane] = instance.id;
    LeafLanes& lanes = scene.hierarchy.lanes[leaf];
    lanes.slots[lane] = slot;
    lanes.layers[lane] = layers_of(instance);
}

void write_lane(SceneData& scene, std::uint32_t item, std::uint32_t slot,
                const AlignedBox& box) noexcept {
    write_member(scene, item, slot);
    if (box.bounded) write_box(scene.hierarchy, item, box);
}

void fill_leaf(SceneData& scene, std::uint32_t index,
               std::span<const std::uint32_t> slots) noexcept {
    Leaf& leaf = scene.hierarchy.leaves[index];
    leaf.count = static_cast<std::uint32_t>(slots.size());
    constexpr std::uint32_t lookahead = 12;
    for (const std::uint32_t slot : slots.first(std::min(lookahead, leaf.count))) {
        prefetch(scene.instances[slot]);
    }
    Summary summary;
    std::array<AlignedBox, leaf_size> boxes;
    for (std::uint32_t lane = 0; lane < leaf.count; ++lane) {
        if (lane + lookahead < leaf.count) prefetch(scene.instances[slots[lane + lookahead]]);
        find_aligned_box(scene, scene.instances[slots[lane]], boxes[lane]);
    }
    for (std::uint32_t lane = 0; lane < leaf.count; ++lane) {
        include(summary, summary_of(scene, scene.instances[slots[lane]], boxes[lane]));
    }
    leaf.summary = summary;
    leaf.wear = 0;
    if (leaf.has_boxes()) {
        leaf.origin = centre_of(summary.extent);
        leaf.leeway = static_cast<float>(girth(summary.extent) * leeway_share);
    }
    for (std::uint32_t lane = 0; lane < leaf.count; ++lane) {
        write_lane(scene, index * leaf_size + lane, slots[lane], boxes[lane]);
    }
}

void gather_traits(SceneData& scene, std::uint32_t index) noexcept {
    Leaf& leaf = scene.hierarchy.leaves[index];
    const LeafLanes& lanes = scene.hierarchy.lanes[index];
    Summary& summary = leaf.summary;
    if (summary.any_layers != summary.all_layers) {
        summary.any_layers = summary.all_layers = lanes.layers[0];
        for (const LayerMask layers : std::span(lanes.layers).first(leaf.count)) {
            summary.any_layers |= layers;
            summary.all_layers &= layers;
        }
    }
    if (summary.margin_pixels > 0 || summary.ranged) {
        summary = {summary.extent, summary.any_layers, summary.all_layers};
        for (const std::uint32_t slot : scene.leaf_slots(index)) {
            include(summary, traits_of(scene, scene.instances[slot]));
        }
    }
}

std::uint32_t add_bounded_leaf(Hierarchy& tree, bool on_gpu) {
    const std::uint32_t index = allocate_leaf(tree);
    if (on_gpu) {
        tree.leaves[index].unbounded = tree.leaves[index].on_gpu = true;
        std::vector<std::uint32_t>& listed = tree.unbounded_leaves;
        listed.insert(std::ranges::partition_point(
                          listed, [&](std::uint32_t leaf) { return tree.leaves[leaf].on_gpu; }),
                      index);
    }
    return index;
}

std::uint32_t add_unbounded_leaf(Hierarchy& tree) {
    const std::uint32_t index = allocate_leaf(tree);
    tree.leaves[index].unbounded = true;
    tree.unbounded_leaves.push_back(index);
    return index;
}

}  // namespace sightline
