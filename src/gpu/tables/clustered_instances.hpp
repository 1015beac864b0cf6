#pragma once

#include <unordered_map>

#include "gpu/tables/device_tables.hpp"
#include "scene/scene_data.hpp"

namespace sightline::gpu {

/// The clusters of meshes, and the patches of the instances that are drawn by them.
class ClusteredInstances {
public:
    explicit ClusteredInstances(DeviceTables& tables) : tables_(tables) {}

    /// After the tables have started afresh.
    void restart();

    /// For a mesh that was changed or removed. Its instances must then be set or dropped.
    void forget_mesh(std::uint32_t mesh);

    void set(const SceneData& scene, std::uint32_t slot);
    void drop(std::uint32_t slot);

    /// Writes the patches that changed.
    void update();

    [[nodiscard]] std::uint32_t patch_count() const {
        return static_cast<std::uint32_t>(patches_.size());
    }
    [[nodiscard]] std::uint32_t patch_rows() const { return patch_rows_.first; }
    /// Of all the instances.
    [[nodiscard]] std::uint32_t cluster_count() const { return cluster_count_; }

private:
    struct Mesh {
        Span rows;
        std::vector<Patch> patches;
    };

    const Mesh& mesh_of(const SceneData& scene, std::uint32_t slot);
    void resize(std::vector<std::uint32_t>& own, std::size_t count);
    void set_patch(std::uint32_t index, const Patch& patch);

    DeviceTables& tables_;
    std::unordered_map<std::uint32_t, Mesh> meshes_;
    std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> patches_of_instances_;
    std::vector<Patch> patches_;
    std::vector<std::uint32_t> free_patches_;
    std::vector<std::uint32_t> changed_patches_;
    Span patch_rows_;
    std::uint32_t cluster_count_ = 0;
};

}  // namespace sightline::gpu
