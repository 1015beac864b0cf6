#pragma once

#include <unordered_map>

#include "gpu/draw_order.hpp"

namespace sightline::gpu {

/// Keeps the device's copy of a scene up to date, uploading only what changed.
class SceneTables {
public:
    SceneTables(std::uint32_t variant, const DeviceLimits& limits) : order_(variant, limits) {}

    /// If it throws, call `forget_uploads` before the next.
    void update(const SceneData& scene, BufferSet& buffers);

    void forget_uploads();

    [[nodiscard]] const DrawOrder& order() const { return order_; }
    [[nodiscard]] std::uint32_t leaf_count() const { return leaf_count_; }
    [[nodiscard]] std::uint32_t patch_count() const { return patch_count_; }

    /// The instances, and the clusters of each clustered one.
    [[nodiscard]] std::uint32_t member_count() const { return member_count_; }
    [[nodiscard]] bool reads_transforms() const { return transforms_on_gpu_ != 0; }

    /// The leaves that may hold an instance that only the device knows the place of.
    [[nodiscard]] std::span<const std::uint32_t> placed_leaves() const { return placed_leaves_; }
    [[nodiscard]] bool is_placed(std::uint32_t leaf) const {
        return leaf < is_placed_.size() && is_placed_[leaf];
    }

private:
    struct SlotState {
        bool live : 1 = false;
        bool transform_on_gpu : 1 = false;
        bool clustered : 1 = false;
    };
    struct ClusteredMesh {
        std::vector<Patch> patches;
        std::uint32_t cluster_count = 0;
    };
    struct ClusteredInstance {
        std::vector<std::uint32_t> rows;
        std::uint32_t cluster_count = 0;
    };

    void include_moves(const SceneData& scene, SceneChanges& changes);
    void upload_all(const SceneData& scene, BufferSet& buffers);
    void upload_changes(const SceneData& scene, const SceneChanges& changes, BufferSet& buffers);
    void write_all_rows(const SceneData& scene, BufferSet& buffers) const;
    [[nodiscard]] Item item_of(const SceneData& scene, std::uint32_t slot) const;
    void update_instance(const SceneData& scene, std::uint32_t slot, BufferSet& buffers);
    void drop_instance(std::uint32_t slot);
    void set_state(std::uint32_t slot, SlotState state);
    const ClusteredMesh& clusters_of(const SceneData& scene, std::uint32_t mesh);
    void set_patches(std::uint32_t slot, const ClusteredMesh& mesh);
    void upload_clusters_and_patches(BufferSet& buffers);

    DrawOrder order_;
    std::optional<std::uint64_t> version_;
    std::vector<SlotState> slots_;
    std::vector<std::uint32_t> changed_slots_;
    std::vector<std::uint32_t> changed_leaves_;
    std::uint32_t leaf_count_ = 0;
    std::uint32_t member_count_ = 0;
    std::uint32_t transforms_on_gpu_ = 0;
    std::vector<std::uint32_t> placed_leaves_;
    std::vector<bool> is_placed_;

    // Clusters are appended. A changed mesh leaves its old ones behind until they are the majority.
    std::unordered_map<std::uint32_t, ClusteredMesh> meshes_;
    std::vector<ClusterBounds> new_clusters_;
    std::uint32_t cluster_rows_ = 0;
    std::uint32_t stale_cluster_rows_ = 0;

    std::unordered_map<std::uint32_t, ClusteredInstance> clustered_;
    std::vector<Patch> patches_;
    std::vector<std::uint32_t> free_patches_;
    std::vector<std::uint32_t> changed_patches_;
    std::uint32_t patch_count_ = 0;
};

}  // namespace sightline::gpu
