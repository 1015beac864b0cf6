#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scene/change_log.hpp"
#include "scene/hierarchy.hpp"
#include "scene/mesh_users.hpp"
#include "scene/movers.hpp"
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
    std::uint32_t users = 0;     ///< For MeshUsers.
};

/// The most that has happened to an instance since the last commit. A mover's moves do not count.
enum class Edit : std::uint8_t { none, refitted, moved, changed };

inline constexpr int generation_bits = 27;

/// 96 bytes, aligned to lie in two cache lines.
struct alignas(32) InstanceRecord {
    struct AmongMovers {
        Transform* transform;
        std::uint32_t index;
    };
    union Place {
        Transform still{};
        AmongMovers mover;
    };

    [[nodiscard]] const Transform& transform() const noexcept {
        return moving ? *place.mover.transform : place.still;
    }

    Place place{};
    std::uint32_t mesh = no_index;  ///< A mesh slot, or `no_index` while this slot is free.
    std::uint32_t id = 0;           ///< In a free slot, the next free one.
    std::uint32_t layers = 0;
    std::uint32_t item = no_index;        ///< Its place in the hierarchy, once committed.
    std::uint32_t own_bounds = no_index;  ///< Unless `no_index`, it is deformed.
    std::uint32_t generation : generation_bits = 0;
    bool mirrored : 1 = false;
    bool moving : 1 = false;
    bool has_detail : 1 = false;  ///< A pinned level, or a range of distances.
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

inline constexpr std::uint8_t no_level = 0xFF;

/// The host's own choice of an instance's level of detail.
struct DetailRecord {
    DistanceRange distances{};
    std::uint8_t level = no_level;
    bool ranged = false;  ///< `distances` can drop or fade it.
};

inline constexpr DetailRecord no_detail{};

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
    /// False if anything is not finite, or the instance is flagged `always_drawn` or
    /// `transform_on_gpu`.
    bool trusted = true;
    /// Only `transform_on_gpu` keeps it from being trusted.
    bool stale = false;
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
    std::vector<MoverRun> runs;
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
    Movers movers;
    LightTable light_table;
    std::uint32_t instance_count = 0;      ///< Without the free slots.
    std::uint32_t meshes_with_levels = 0;  ///< Those with more than one.
    /// The last version whose commit did more than move instances or give them new items.
    std::uint64_t described_at = 0;

    /// Fails with `out_of_order` while there are edits that are not committed.
    [[nodiscard]] Result<void> check_committed() const noexcept;

    /// Rises with each commit that changed something. It is 0 only before the first.
    [[nodiscard]] std::uint64_t version() const noexcept;

    /// None if anything may have changed: for version 0, a version too old to be remembered, or a
    /// rebuilt hierarchy. The moves of movers are left to `for_each_moved_leaf`.
    [[nodiscard]] std::optional<SceneChanges> changes_since(std::uint64_t version) const noexcept;

    /// Calls `visit(leaf, transforms)` for each leaf of movers that has changed since a version,
    /// with a transform for each lane in use.
    template <typename Visit>
    void for_each_moved_leaf(std::uint64_t since, Visit&& visit) const {
        for (std::uint32_t block = 0; block < movers.states.size(); ++block) {
            if (movers.states[block].moved_at <= since) continue;
            visit(movers.states[block].leaf,
                  std::span<const Transform>(movers.blocks[block].transforms.data(),
                                             movers.count_in(block)));
        }
    }

    /// A culler says that its host relies on the hierarchy's order until the next edit.
    void hold_order() const noexcept { order_is_held.store(true, std::memory_order_relaxed); }

    [[nodiscard]] std::uint32_t slot_of(const InstanceRecord& instance) const noexcept {
        return static_cast<std::uint32_t>(&instance - instances.data());
    }

    [[nodiscard]] const DetailRecord& detail_of(const InstanceRecord& instance) const noexcept {
        return instance.has_detail ? details[slot_of(instance)] : no_detail;
    }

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

    [[nodiscard]] bool has_edits() const noexcept {
        return !edited_instances.empty() || redescribed || movers.any_changed || hierarchy_broken;
    }

    /// Whether housing this many instances one by one costs more than a fresh build.
    [[nodiscard]] bool is_bulk(std::size_t homeless) const noexcept {
        return homeless > instance_count / 4 + leaf_size;
    }

    SceneDesc desc;
    /// Where each slot starts counting. It differs between scenes, so that their handles do.
    std::uint32_t first_generation = 0;
    std::vector<BucketDesc> buckets;
    std::vector<OwnBounds> own_bounds;
    std::vector<DetailRecord> details;  ///< By slot, as far as any instance has had one.
    MeshUsers mesh_users;
    std::vector<std::uint32_t> free_meshes;
    std::uint32_t first_free_instance = no_index;
    std::uint32_t first_free_bounds = no_index;
    std::uint32_t reserved_instances = 0;
    std::uint64_t last_mesh_revision = 0;

    std::vector<std::uint32_t> edited_instances;
    std::vector<std::uint32_t> edited_meshes;
    std::vector<std::uint32_t> edited_buckets;
    std::size_t additions = 0;
    bool redescribed = false;  ///< By an edit that was not a move.
    mutable std::atomic<bool> order_is_held = false;
    bool hierarchy_broken = false;  ///< A commit ran out of memory part of the way through.

    ChangeLog log;
    CommitScratch scratch;
};

/// Throws unless a GPU culler could draw each level of the instance's mesh.
void require_draw_ranges(const SceneData& scene, const InstanceRecord& instance);

/// Empty for a scene that was moved from.
std::shared_ptr<const SceneData> share_data(const Scene& scene) noexcept;

}  // namespace sightline
