#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scene/change_log.hpp"
#include "scene/hierarchy.hpp"
#include "scene/spatial_split.hpp"
#include "sightline/scene.hpp"

namespace sightline {

struct LevelRecord {
    DrawRange range{};
    float error = 0;
    std::uint32_t first_host_index = 0;
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> indices;  ///< Three for each triangle, or none.
    /// For each position, unless they are a run of the host's from `first_host_index`.
    std::vector<std::uint32_t> host_indices;

    [[nodiscard]] std::uint32_t host_index(std::uint32_t index) const noexcept {
        return host_indices.empty() ? first_host_index + index : host_indices[index];
    }
};

struct MeshRecord {
    OrientedBox bounds{};
    std::vector<LevelRecord> levels;  ///< The finest first. Empty in a free slot.
    std::vector<Cluster> clusters;    ///< Each run of `leaf_size` lies close together.
    std::uint32_t generation = 0;
    std::uint32_t instance_count = 0;
    std::uint64_t revision = 0;  ///< Unique in the scene, and new whenever the mesh is changed.
    bool edited = false;         ///< Since the last commit.
};

/// What has happened to an instance since the last commit.
enum class Edit : std::uint8_t { none, moved, changed };

inline constexpr int generation_bits = 29;

/// 96 bytes, aligned to lie in two cache lines.
struct alignas(32) InstanceRecord {
    Transform transform{};
    std::uint32_t mesh = no_index;  ///< A mesh slot, or `no_index` while this slot is free.
    std::uint32_t id = 0;           ///< In a free slot, the next free one.
    std::uint32_t layers = 0;
    std::uint32_t item = no_index;        ///< Its place in the hierarchy, once committed.
    std::uint32_t own_bounds = no_index;  ///< Unless `no_index`, it is deformed.
    std::uint32_t generation : generation_bits = 0;
    bool mirrored : 1 = false;
    Edit edit : 2 = Edit::none;
    float margin_pixels = 0;
    std::uint16_t bucket = 0;
    InstanceFlags flags{};
};

/// A view draws the instance only if this shares a bit with `ViewSetup::layers`.
inline LayerMask layers_of(const InstanceRecord& instance) noexcept {
    const std::uint32_t layers = instance.flags.hidden ? 0 : instance.layers;
    return (instance.flags.only_casts ? 0 : camera_layers(layers)) |
           (instance.flags.never_casts ? 0 : shadow_layers(layers));
}

/// The bounds of a deformed instance.
struct OwnBounds {
    OrientedBox box{};
    std::uint32_t next_free = no_index;
};

/// An instance's bounds in the world.
struct WorldBox {
    DVec3 centre{};
    std::array<Vec3, 3> half_axes{};
    /// How far outside the box a host's vertex may land by rounding in `basis * vertex`.
    float slack = 0;
    /// At least the most that the basis stretches any length, and exactly that without shear.
    float scale = 1;
    /// False if anything is not finite, or the instance is flagged `always_drawn`.
    bool trusted = true;
};

/// What holds for all instances of one leaf. It may be looser than it must be.
struct LeafSummary {
    DVec3 min{};  ///< With the slack. Infinite if an instance's bounds are not trusted.
    DVec3 max{};
    LayerMask layers = 0;
    float margin_pixels = 0;
    std::uint32_t count = 0;  ///< The first lanes are the ones in use.
};

/// Kept between commits, so that a steady frame allocates nothing.
struct CommitScratch {
    std::vector<SplitKey> keys;
    std::vector<std::uint32_t> homeless;  ///< Slots that need a leaf.
    std::vector<std::uint32_t> worn_leaves;
};

/// One change of the lights: the ids from `first` up to `end`.
struct LightEdit {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
};

struct LightTable {
    std::vector<Light> lights;
    std::uint64_t revision = 0;    ///< Counts the edits.
    std::vector<LightEdit> edits;  ///< The latest ones, oldest first.
};

/// All of a Scene. The cullers read it between commits.
struct SceneData {
    std::vector<MeshRecord> meshes;
    std::vector<InstanceRecord> instances;
    Hierarchy hierarchy;
    LightTable light_table;
    std::uint32_t instance_count = 0;      ///< Without the free slots.
    std::uint32_t meshes_with_levels = 0;  ///< Those with more than one.

    /// Fails with `out_of_order` while there are edits that are not committed.
    [[nodiscard]] Result<void> check_committed() const noexcept;

    /// Rises with each commit that changed something. It is 0 only before the first.
    [[nodiscard]] std::uint64_t version() const noexcept;

    /// None if anything may have changed: for version 0, a version too old to be remembered, a
    /// rebuilt hierarchy or a changed bucket.
    [[nodiscard]] std::optional<SceneChanges> changes_since(std::uint64_t version) const noexcept;

    [[nodiscard]] BucketDesc bucket(std::uint32_t index) const noexcept;

    /// In the mesh's space: its own bounds, or else its mesh's.
    [[nodiscard]] const OrientedBox& local_box(const InstanceRecord& instance) const noexcept {
        return instance.own_bounds == no_index ? meshes[instance.mesh].bounds
                                               : own_bounds[instance.own_bounds].box;
    }
    [[nodiscard]] WorldBox world_box(const InstanceRecord& instance) const noexcept;

    /// Empty leaves count too.
    [[nodiscard]] std::uint32_t leaf_count() const noexcept;
    [[nodiscard]] LeafSummary leaf(std::uint32_t index) const noexcept;

    /// The instance slots of the lanes in use.
    [[nodiscard]] std::span<const std::uint32_t> leaf_slots(std::uint32_t index) const noexcept;

    // The rest is for editing.

    /// Whether housing this many instances one by one costs more than a fresh build.
    [[nodiscard]] bool is_bulk(std::size_t homeless) const noexcept {
        return homeless > instance_count / 4 + leaf_size;
    }

    SceneDesc desc;
    /// Where each slot starts counting. It differs between scenes, so that their handles do.
    std::uint32_t first_generation = 0;
    std::vector<BucketDesc> buckets;
    std::vector<OwnBounds> own_bounds;
    std::vector<std::uint32_t> free_meshes;
    std::uint32_t first_free_instance = no_index;
    std::uint32_t first_free_bounds = no_index;
    std::uint32_t reserved_instances = 0;
    std::uint64_t last_mesh_revision = 0;

    std::vector<std::uint32_t> edited_instances;
    std::vector<std::uint32_t> edited_meshes;
    std::size_t additions = 0;
    bool buckets_edited = false;
    bool hierarchy_broken = false;  ///< A commit ran out of memory part of the way through.

    ChangeLog log;
    CommitScratch scratch;
};

/// Throws unless a GPU culler could draw each level of the instance's mesh.
void require_draw_ranges(const SceneData& scene, const InstanceRecord& instance);

/// Empty for a scene that was moved from.
std::shared_ptr<const SceneData> share_data(const Scene& scene) noexcept;

}  // namespace sightline
