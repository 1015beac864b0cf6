#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "scene/hierarchy.hpp"
#include "sightline/scene.hpp"

namespace sightline {

struct LevelRecord {
    DrawRange range{};
    float error = 0;
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> indices;  ///< Three for each triangle, or none.
};

struct MeshRecord {
    OrientedBox bounds{};
    std::vector<LevelRecord> levels;  ///< The finest first. Empty in a free slot.
    std::vector<Cluster> clusters;    ///< Each run of `leaf_size` lies close together.
    std::uint32_t generation = 0;
    std::uint32_t instance_count = 0;
};

struct InstanceRecord {
    Transform transform{};
    std::uint32_t mesh = no_index;  ///< A mesh slot, or `no_index` while this slot is free.
    std::uint32_t id = 0;
    std::uint32_t layers = 0;
    std::uint32_t item = no_index;        ///< Its place in the hierarchy, once committed.
    std::uint32_t own_bounds = no_index;  ///< Unless `no_index`, it is deformed.
    std::uint32_t generation = 0;
    float margin_pixels = 0;
    std::uint16_t bucket = 0;
    InstanceFlags flags{};
    bool mirrored = false;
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
    std::uint32_t layers = 0;
    float margin_pixels = 0;
    std::uint32_t count = 0;  ///< The first lanes are the ones in use.
};

/// What the commits since some version touched. An entry may repeat.
struct SceneChanges {
    std::span<const std::uint32_t> instances;  ///< Slots: added, edited, removed or given a new item.
    std::span<const std::uint32_t> leaves;     ///< Their summaries changed.
    std::span<const std::uint32_t> meshes;     ///< Slots. Their instances are listed too.
};

/// All of a Scene. The cullers read it between commits.
struct SceneData {
    std::vector<MeshRecord> meshes;
    std::vector<InstanceRecord> instances;
    Hierarchy hierarchy;

    /// Fails with `out_of_order` while there are edits that are not committed.
    [[nodiscard]] Result<void> check_committed() const noexcept;

    /// Rises with each commit that changed something. It is 0 only before the first.
    [[nodiscard]] std::uint64_t version() const noexcept;

    /// None if anything may have changed: for version 0, a version too old to be remembered, a
    /// rebuilt hierarchy or a changed bucket.
    [[nodiscard]] std::optional<SceneChanges> changes_since(std::uint64_t version) const noexcept;

    [[nodiscard]] BucketDesc bucket(std::uint32_t index) const noexcept;

    /// In the mesh's space: its own bounds, or else its mesh's.
    [[nodiscard]] const OrientedBox& local_box(const InstanceRecord& instance) const noexcept;
    [[nodiscard]] WorldBox world_box(const InstanceRecord& instance) const noexcept;

    /// Empty leaves count too.
    [[nodiscard]] std::uint32_t leaf_count() const noexcept;
    [[nodiscard]] LeafSummary leaf(std::uint32_t index) const noexcept;

    /// The instance slots of the lanes in use.
    [[nodiscard]] std::span<const std::uint32_t> leaf_slots(std::uint32_t index) const noexcept;
};

/// Empty for a scene that was moved from.
std::shared_ptr<const SceneData> share_data(const Scene& scene) noexcept;

}  // namespace sightline
