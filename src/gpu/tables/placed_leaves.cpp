#include "gpu/tables/placed_leaves.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

#include "gpu/tables/scene_rows.hpp"

namespace sightline::gpu {

static_assert(sizeof(Transform) == 64 && offsetof(Transform, position) == 40 &&
                  std::endian::native == std::endian::little,
              "place_instances.comp reads a Transform's own bytes");

PlacedLeaves::PlacedLeaves(PlanBuilder& builder, DeviceTables& tables)
    : builder_(builder),
      tables_(tables),
      moves_(builder.buffers(), "moves"),
      host_jobs_(builder.buffers(), "instances") {}

void PlacedLeaves::restart() {
    boxes_.clear();
}

void PlacedLeaves::review(const SceneData& scene, std::uint32_t leaf) {
    if (!has_boxes(leaf)) return;
    const auto& now = scene.hierarchy.leaves[leaf];
    if (now.count == 0 || !(now.moving || now.unbounded)) tables_.release(boxes_[leaf]);
}

void PlacedLeaves::set(const SceneData& scene, const InstanceRecord& instance) {
    const std::uint32_t leaf = instance.item / leaf_size;
    if (leaf >= boxes_.size()) boxes_.resize(scene.leaf_count());
    if (!has_boxes(leaf)) boxes_[leaf] = tables_.allocate<LocalBox>(leaf_size);
    tables_.write(boxes_[leaf], instance.item % leaf_size,
                  local_box_row(scene.local_box(instance)));
}

void PlacedLeaves::send_moves(const SceneData& scene, std::uint64_t since) {
    std::size_t vectors = 0;
    moved_leaves_ = 0;
    scene.for_each_moved_leaf(since, [&](std::uint32_t, std::span<const Transform> lanes) {
        moved_leaves_ += lanes.empty() ? 0 : 1;
        vectors += lanes.size() * vectors_of<Transform>;
    });
    if (moved_leaves_ == 0) return;
    const std::span<uvec4> upload = moves_.renew(moved_leaves_ + vectors);

    // One after the other, since the memory may combine only writes that come in order.
    std::uint32_t job = 0;
    std::uint32_t next = moved_leaves_;
    scene.for_each_moved_leaf(since, [&](std::uint32_t leaf, std::span<const Transform> lanes) {
        const auto count = static_cast<uint>(lanes.size());
        if (count == 0) return;
        upload[job++] = std::bit_cast<uvec4>(PlacedLeaf{leaf, boxes_.at(leaf).first, next, count});
        next += count * vectors_of<Transform>;
    });
    next = moved_leaves_;
    scene.for_each_moved_leaf(since, [&](std::uint32_t, std::span<const Transform> lanes) {
        std::memcpy(static_cast<void*>(upload.data() + next), lanes.data(), lanes.size_bytes());
        next += static_cast<uint>(lanes.size()) * vectors_of<Transform>;
    });
}

void PlacedLeaves::plan_moves() const {
    Bindings bindings = tables_.bindings();
    bindings[bind_uploads] = moves_.range();
    builder_.dispatch({{Shader::place_movers}, moved_leaves_},
                      PlaceConstants{.leaf_count = moved_leaves_}, bindings);
}

void PlacedLeaves::plan_host_transforms(const SceneData& scene, const TransformSource& transforms) {
    const std::vector<std::uint32_t>& leaves = scene.hierarchy.unbounded_leaves;
    const std::span<uvec4> upload = host_jobs_.renew(leaves.size());
    std::uint32_t jobs = 0;
    for (const std::uint32_t leaf : leaves) {
        if (!has_boxes(leaf)) continue;
        upload[jobs++] = std::bit_cast<uvec4>(
            PlacedLeaf{leaf, boxes_[leaf].first, 0, scene.hierarchy.leaves[leaf].count});
    }
    const SplitPoint origin = split(transforms.origin);
    Bindings bindings = tables_.bindings();
    bindings[bind_uploads] = host_jobs_.range();
    bindings[bind_transforms] = {transforms_buffer};
    builder_.dispatch({{Shader::place_from_host}, jobs},
                      PlaceConstants{.origin = origin.value,
                                     .leaf_count = jobs,
                                     .origin_residue = origin.residue,
                                     .transform_count = transforms.count,
                                     .first_word = transforms.first_word,
                                     .stride = transforms.stride_words,
                                     .row_step = transforms.rows ? 4U : 1U,
                                     .column_step = transforms.rows ? 1U : 4U},
                      bindings);
}

}  // namespace sightline::gpu
