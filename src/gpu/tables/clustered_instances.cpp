#include "gpu/tables/clustered_instances.hpp"

#include "gpu/tables/scene_rows.hpp"

namespace sightline::gpu {

void ClusteredInstances::restart() {
    meshes_.clear();
    patches_of_instances_.clear();
    patches_.clear();
    free_patches_.clear();
    changed_patches_.clear();
    patch_rows_ = {};
    cluster_count_ = 0;
}

void ClusteredInstances::forget_mesh(std::uint32_t mesh) {
    if (const auto found = meshes_.find(mesh); found != meshes_.end()) {
        tables_.release(found->second.rows);
        meshes_.erase(found);
    }
}

const ClusteredInstances::Mesh& ClusteredInstances::mesh_of(const SceneData& scene,
                                                            std::uint32_t slot) {
    const auto [entry, added] = meshes_.try_emplace(slot);
    Mesh& mesh = entry->second;
    if (!added) return mesh;
    const std::vector<Cluster>& clusters = scene.meshes[slot].clusters;
    mesh.rows = tables_.allocate<ClusterBounds>(clusters.size());
    for (std::uint32_t i = 0; i < clusters.size(); ++i) {
        tables_.write(mesh.rows, i, cluster_row(clusters[i]));
        if (i % group_size == 0) mesh.patches.push_back(mesh_patch(clusters, i, mesh.rows.first));
    }
    return mesh;
}

void ClusteredInstances::set(const SceneData& scene, std::uint32_t slot) {
    const InstanceRecord& instance = scene.instances[slot];
    const Mesh& mesh = mesh_of(scene, instance.mesh);
    std::vector<std::uint32_t>& own = patches_of_instances_[slot];
    resize(own, mesh.patches.size());
    const WorldBox box = scene.world_box(instance);
    for (std::size_t i = 0; i < own.size(); ++i) {
        set_patch(own[i], placed_patch(mesh.patches[i], instance, box));
    }
}

void ClusteredInstances::drop(std::uint32_t slot) {
    resize(patches_of_instances_.at(slot), 0);
    patches_of_instances_.erase(slot);
}

void ClusteredInstances::resize(std::vector<std::uint32_t>& own, std::size_t count) {
    for (; own.size() > count; own.pop_back()) {
        set_patch(own.back(), {});
        free_patches_.push_back(own.back());
    }
    for (; own.size() < count; free_patches_.pop_back()) {
        if (free_patches_.empty()) {
            free_patches_.push_back(patch_count());
            patches_.emplace_back();
        }
        own.push_back(free_patches_.back());
    }
}

void ClusteredInstances::set_patch(std::uint32_t index, const Patch& patch) {
    cluster_count_ += patch.count - patches_[index].count;
    patches_[index] = patch;
    changed_patches_.push_back(index);
}

void ClusteredInstances::update() {
    if (patch_count() * patch_vectors > patch_rows_.count) {
        const std::size_t spare = patch_rows_.count == 0 ? 0 : patches_.size() / 4;
        tables_.release(patch_rows_);
        patch_rows_ = tables_.allocate<Patch>(patches_.size() + spare);
        for (std::size_t i = 0; i < patches_.size(); ++i)
            tables_.write(patch_rows_, i, patches_[i]);
    } else {
        for (const std::uint32_t i : changed_patches_) tables_.write(patch_rows_, i, patches_[i]);
    }
    changed_patches_.clear();
}

}  // namespace sightline::gpu
