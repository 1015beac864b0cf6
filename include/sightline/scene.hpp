#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sightline/instance.hpp"
#include "sightline/light.hpp"
#include "sightline/mesh.hpp"
#include "sightline/result.hpp"

namespace sightline {

struct SceneData;

/// Where building the hierarchy cuts the longest axis of a group of instances' centres. It affects
/// speed and the order of results, never what is culled.
enum class SplitRule : std::uint8_t {
    middle,  ///< Halfway between the outermost centres.
    mean,    ///< At the mean of the centres.
    median,  ///< Into halves of equal count.
};

struct SceneDesc {
    SplitRule split_rule = SplitRule::mean;
};

/// Meshes, instances of them, and lights. Any number of cullers can share one.
///
///     Scene scene = *Scene::create();
///     MeshHandle cube = *scene.add_mesh({.bounds = Box{{-1, -1, -1}, {1, 1, 1}}});
///     InstanceHandle crate = *scene.add({.mesh = cube, .transform = {.position = {0, 0, -5}}});
///     scene.commit();
///
/// Edit from one thread at a time, and not during a cull. Any number may read. Calls copy what
/// their spans point to, and one that fails leaves the scene as it was.
class Scene {
public:
    static Result<Scene> create(const SceneDesc& desc = {}) noexcept;

    Scene(Scene&&) noexcept = default;
    Scene& operator=(Scene&&) noexcept = default;

    Result<MeshHandle> add_mesh(const MeshDesc& desc) noexcept;

    /// Replaces all of the mesh, for all its instances, and drops its clusters.
    Result<void> set_mesh(MeshHandle mesh, const MeshDesc& desc) noexcept;

    /// Fails while the mesh has instances.
    Result<void> remove_mesh(MeshHandle mesh) noexcept;

    /// Splits the mesh's finest level into clusters, and returns its indices in their order. The
    /// host must draw from these in place of its own. The mesh needs triangles, and its instances
    /// an indexed bucket.
    Result<std::vector<std::uint32_t>> build_clusters(MeshHandle mesh) noexcept;

    /// Empty unless built. Valid until the mesh is next changed.
    Result<std::span<const Cluster>> clusters(MeshHandle mesh) const noexcept;

    /// A bucket that was never set has the defaults.
    Result<void> set_bucket(std::uint32_t bucket, const BucketDesc& desc) noexcept;

    /// Makes room for this many instances in all, so that adding them allocates no more.
    Result<void> reserve(std::uint32_t instances) noexcept;

    /// Makes room for this many meshes in all, and starts the index of each mesh's instances that
    /// the first change of a shared mesh would otherwise build.
    Result<void> reserve_meshes(std::uint32_t meshes) noexcept;

    /// Amortised O(1): the hierarchy catches up in `commit`.
    Result<InstanceHandle> add(const InstanceDesc& desc) noexcept;

    /// Adds all of `descs` or none. `handles` is as long, or empty if they are not wanted.
    Result<void> add(std::span<const InstanceDesc> descs,
                     std::span<InstanceHandle> handles) noexcept;

    /// Replaces all of the instance.
    Result<void> set(InstanceHandle instance, const InstanceDesc& desc) noexcept;

    /// An instance's own bounds come back as an OrientedBox.
    Result<InstanceDesc> get(InstanceHandle instance) const noexcept;

    Result<void> move(InstanceHandle instance, const Transform& transform) noexcept;

    /// Moves all of `instances`, or none if one is stale. It is fastest when they come in the
    /// same order on every frame.
    Result<void> move(std::span<const InstanceHandle> instances,
                      std::span<const Transform> transforms) noexcept;

    /// The same, with one matrix for each instance. A few 4x4 ones are checked for being
    /// transposed; the last row of the others is not read.
    Result<void> move(std::span<const InstanceHandle> instances,
                      const MatrixArray& matrices) noexcept;

    Result<void> set_hidden(InstanceHandle instance, bool hidden) noexcept;
    Result<void> set_hidden(std::span<const InstanceHandle> instances, bool hidden) noexcept;
    Result<void> set_level(InstanceHandle instance, std::optional<std::uint32_t> level) noexcept;
    Result<void> set_bounds(InstanceHandle instance, const Bounds& bounds) noexcept;

    Result<void> remove(InstanceHandle instance) noexcept;

    /// Removes all of `instances`, or none if one is stale: the error says which.
    Result<void> remove(std::span<const InstanceHandle> instances) noexcept;

    /// Replaces all lights. A light's id is its index. Lights need no commit.
    Result<void> set_lights(std::span<const Light> lights) noexcept;

    /// Replaces the lights from the id `first` on, which must exist.
    Result<void> update_lights(std::uint32_t first, std::span<const Light> lights) noexcept;

    /// Valid until they are next changed.
    [[nodiscard]] std::span<const Light> lights() const noexcept;

    /// Applies the edits so far. Cullers refuse a scene with edits that are not committed. The
    /// cost follows the number of edits. Call it on every frame, so that what has stopped moving
    /// goes back into the hierarchy.
    Result<void> commit() noexcept;

    [[nodiscard]] std::uint32_t instance_count() const noexcept;

    /// Host memory in use.
    [[nodiscard]] std::size_t bytes() const noexcept;

private:
    explicit Scene(std::shared_ptr<SceneData> data) noexcept;
    friend std::shared_ptr<const SceneData> share_data(const Scene& scene) noexcept;

    std::shared_ptr<SceneData> data_;
};

}  // namespace sightline
