#include "gpu/scene_tables.hpp"

#include <algorithm>

#include "gpu/scene_rows.hpp"
#include "support/prefetch.hpp"

namespace sightline::gpu {
namespace {

using Contents = BufferSet::Contents;

// Changed instances are scattered, so each would otherwise wait for memory.
constexpr std::size_t prefetch_distance = 12;

static_assert(group_size == leaf_size);

bool is_drawn_by_clusters(const SceneData& scene, const InstanceRecord& instance) {
    return !scene.meshes[instance.mesh].clusters.empty() && instance.own_bounds == no_index &&
           !instance.flags.transform_on_gpu && is_testable(scene.world_box(instance)) &&
           scene.bucket(instance.bucket).indexed;
}

}  // namespace

void SceneTables::forget_uploads() {
    version_.reset();
    order_.forget_uploads();
}

void SceneTables::update(const SceneData& scene, BufferSet& buffers) {
    if (version_ == scene.version()) return;
    leaf_count_ = scene.leaf_count();
    const std::size_t items = std::size_t{leaf_count_} * leaf_size;
    std::optional<SceneChanges> changes = version_ ? scene.changes_since(*version_) : std::nullopt;
    if (changes && !changes->buckets.empty()) changes.reset();
    if (changes) include_moves(scene, *changes);
    const bool edit = changes && BufferSet::prefers_edits(changes->instances.size(), items) &&
                      stale_cluster_rows_ <= cluster_rows_ / 2;

    const Contents contents = edit ? Contents::kept : Contents::dropped;
    buffers.reserve(bind_items, items * sizeof(Item), contents);
    // A new leaf that no edit reaches must read as empty.
    buffers.reserve(bind_leaves, leaf_count_ * sizeof(Leaf), Contents::kept_then_zeros);
    slots_.resize(std::max(slots_.size(), scene.instances.size()));
    if (edit) {
        upload_changes(scene, *changes, buffers);
    } else {
        upload_all(scene, buffers);
    }
    upload_clusters_and_patches(buffers);
    order_.update(scene, buffers);
    version_ = scene.version();
}

void SceneTables::include_moves(const SceneData& scene, SceneChanges& changes) {
    changed_slots_.assign(changes.instances.begin(), changes.instances.end());
    changed_leaves_.assign(changes.leaves.begin(), changes.leaves.end());
    scene.for_each_moved_leaf(version_.value_or(0), [&](std::uint32_t leaf, auto /*transforms*/) {
        changed_leaves_.push_back(leaf);
        for (const std::uint32_t slot : scene.leaf_slots(leaf)) changed_slots_.push_back(slot);
    });
    changes.instances = changed_slots_;
    changes.leaves = changed_leaves_;
}

void SceneTables::upload_all(const SceneData& scene, BufferSet& buffers) {
    std::ranges::fill(slots_, SlotState{});
    member_count_ = transforms_on_gpu_ = cluster_rows_ = stale_cluster_rows_ = 0;
    placed_leaves_.clear();
    is_placed_.clear();
    meshes_.clear();
    new_clusters_.clear();
    clustered_.clear();
    patches_.clear();
    free_patches_.clear();
    changed_patches_.clear();
    order_.invalidate();

    // In slot order, so that instances are seated in the order that they were added.
    for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) {
        if (slot < scene.instances.size() && scene.instances[slot].mesh != no_index) {
            update_instance(scene, slot, buffers);
        } else {
            drop_instance(slot);
        }
    }
    write_all_rows(scene, buffers);
}

// In ascending order, since scattered writes to upload memory cost far more than scattered reads.
void SceneTables::write_all_rows(const SceneData& scene, BufferSet& buffers) const {
    const std::size_t item_count = std::size_t{leaf_count_} * leaf_size;
    const std::span<Item> items = buffers.write_rows<Item>(bind_items, 0, item_count);
    const std::span<LocalBox> boxes =
        buffers.write_rows<LocalBox>(bind_local_boxes, 0, reads_transforms() ? item_count : 0);
    const std::span<Leaf> leaves = buffers.write_rows<Leaf>(bind_leaves, 0, leaf_count_);
    for (std::uint32_t leaf = 0; leaf < leaf_count_; ++leaf) {
        const std::span<const std::uint32_t> slots = scene.leaf_slots(leaf);
        const std::span<const std::uint32_t> ahead = scene.leaf_slots((leaf + 1) % leaf_count_);
        for (std::size_t lane = 0; lane < std::max(slots.size(), ahead.size()); ++lane) {
            if (lane < ahead.size()) {
                prefetch(scene.instances[ahead[lane]]);
                order_.prefetch_seat(ahead[lane]);
            }
            if (lane >= slots.size()) continue;
            const InstanceRecord& instance = scene.instances[slots[lane]];
            items[instance.item] = item_of(scene, slots[lane]);
            if (instance.flags.transform_on_gpu) {
                boxes[instance.item] = local_box_row(scene.local_box(instance));
            }
        }
        leaves[leaf] = leaf_row(scene.leaf(leaf));
    }
}

void SceneTables::upload_changes(const SceneData& scene, const SceneChanges& changes,
                                 BufferSet& buffers) {
    for (const std::uint32_t mesh : changes.meshes) {
        order_.invalidate();
        if (const auto found = meshes_.find(mesh); found != meshes_.end()) {
            stale_cluster_rows_ += found->second.cluster_count;
            meshes_.erase(found);
        }
    }
    for (std::size_t i = 0; i < changes.instances.size(); ++i) {
        if (i + prefetch_distance < changes.instances.size()) {
            const std::uint32_t ahead = changes.instances[i + prefetch_distance];
            prefetch(scene.instances[ahead]);
            prefetch(slots_[ahead]);
            order_.prefetch_seat(ahead);
        }
        const std::uint32_t slot = changes.instances[i];
        const InstanceRecord& instance = scene.instances[slot];
        if (instance.mesh == no_index) {
            drop_instance(slot);
            continue;
        }
        update_instance(scene, slot, buffers);
        buffers.edit_row(bind_items, instance.item, item_of(scene, slot));
        if (instance.flags.transform_on_gpu) {
            buffers.edit_row(bind_local_boxes, instance.item,
                             local_box_row(scene.local_box(instance)));
        }
    }
    for (const std::uint32_t leaf : changes.leaves) {
        if (leaf < leaf_count_) buffers.edit_row(bind_leaves, leaf, leaf_row(scene.leaf(leaf)));
    }
}

Item SceneTables::item_of(const SceneData& scene, std::uint32_t slot) const {
    const InstanceRecord& instance = scene.instances[slot];
    return item_row(instance, scene.world_box(instance), slot, order_.seat_of(slot));
}

void SceneTables::update_instance(const SceneData& scene, std::uint32_t slot, BufferSet& buffers) {
    const InstanceRecord& instance = scene.instances[slot];
    require_draw_ranges(scene, instance);
    const bool clustered = is_drawn_by_clusters(scene, instance);
    set_state(slot, {.live = true,
                     .transform_on_gpu = instance.flags.transform_on_gpu,
                     .clustered = clustered});
    if (instance.flags.transform_on_gpu) {
        buffers.reserve(bind_local_boxes, std::size_t{leaf_count_} * leaf_size * sizeof(LocalBox),
                        Contents::kept);
        if (const std::uint32_t leaf = instance.item / leaf_size; !is_placed(leaf)) {
            is_placed_.resize(std::max<std::size_t>(is_placed_.size(), leaf_count_));
            is_placed_[leaf] = true;
            placed_leaves_.push_back(leaf);
        }
    }
    if (clustered) {
        const ClusteredMesh& mesh = clusters_of(scene, instance.mesh);
        set_patches(slot, mesh);
        const WorldBox box = scene.world_box(instance);
        const std::vector<std::uint32_t>& rows = clustered_[slot].rows;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            patches_[rows[i]] = placed_patch(mesh.patches[i], instance, box);
            changed_patches_.push_back(rows[i]);
        }
    }
    order_.seat(scene, slot, clustered);
}

void SceneTables::drop_instance(std::uint32_t slot) {
    set_state(slot, {});
    order_.unseat(slot);
}

void SceneTables::set_state(std::uint32_t slot, SlotState state) {
    const SlotState old = slots_[slot];
    if (old.clustered && !state.clustered) {
        set_patches(slot, {});
        clustered_.erase(slot);
    }
    member_count_ += (state.live ? 1 : 0) - (old.live ? 1 : 0);
    transforms_on_gpu_ += (state.transform_on_gpu ? 1 : 0) - (old.transform_on_gpu ? 1 : 0);
    slots_[slot] = state;
}

const SceneTables::ClusteredMesh& SceneTables::clusters_of(const SceneData& scene,
                                                           std::uint32_t mesh) {
    const auto [entry, added] = meshes_.try_emplace(mesh);
    if (added) {
        const std::vector<Cluster>& clusters = scene.meshes[mesh].clusters;
        entry->second.cluster_count = static_cast<std::uint32_t>(clusters.size());
        for (std::uint32_t first = 0; first < clusters.size(); first += group_size) {
            entry->second.patches.push_back(mesh_patch(clusters, first, cluster_rows_));
        }
        for (const Cluster& cluster : clusters) new_clusters_.push_back(cluster_row(cluster));
        cluster_rows_ += entry->second.cluster_count;
    }
    return entry->second;
}

// Gives the instance as many rows of patches as the mesh needs.
void SceneTables::set_patches(std::uint32_t slot, const ClusteredMesh& mesh) {
    ClusteredInstance& instance = clustered_[slot];
    member_count_ += mesh.cluster_count - instance.cluster_count;
    instance.cluster_count = mesh.cluster_count;
    for (; instance.rows.size() > mesh.patches.size(); instance.rows.pop_back()) {
        patches_[instance.rows.back()] = {};
        changed_patches_.push_back(instance.rows.back());
        free_patches_.push_back(instance.rows.back());
    }
    for (; instance.rows.size() < mesh.patches.size(); free_patches_.pop_back()) {
        if (free_patches_.empty()) {
            free_patches_.push_back(static_cast<std::uint32_t>(patches_.size()));
            patches_.emplace_back();
        }
        instance.rows.push_back(free_patches_.back());
    }
}

void SceneTables::upload_clusters_and_patches(BufferSet& buffers) {
    buffers.reserve(bind_clusters, cluster_rows_ * sizeof(ClusterBounds), Contents::kept);
    const std::span<ClusterBounds> clusters = buffers.write_rows<ClusterBounds>(
        bind_clusters, cluster_rows_ - new_clusters_.size(), new_clusters_.size());
    std::ranges::copy(new_clusters_, clusters.begin());
    new_clusters_ = {};

    patch_count_ = static_cast<std::uint32_t>(patches_.size());
    buffers.reserve(bind_patches, patch_count_ * sizeof(Patch), Contents::kept);
    if (BufferSet::prefers_edits(changed_patches_.size(), patch_count_)) {
        for (const std::uint32_t row : changed_patches_)
            buffers.edit_row(bind_patches, row, patches_[row]);
    } else {
        std::ranges::copy(patches_,
                          buffers.write_rows<Patch>(bind_patches, 0, patch_count_).begin());
    }
    changed_patches_.clear();
}

}  // namespace sightline::gpu
