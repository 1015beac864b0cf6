#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/conversions.hpp"
#include "scene/clusters.hpp"
#include "scene/editing.hpp"
#include "scene/mesh_input.hpp"
#include "sightline/limits.hpp"
#include "sightline/scene.hpp"
#include "support/vectors.hpp"

namespace sightline {
namespace {

MeshRecord copy_mesh(const MeshDesc& desc) {
    if (desc.coarser_levels.size() >= limits::levels) {
        throw make_error(ErrorCode::limit, "%zu levels of detail are past the limit of %u",
                         desc.coarser_levels.size() + 1, limits::levels);
    }
    MeshRecord mesh;
    mesh.levels.reserve(desc.coarser_levels.size() + 1);
    mesh.levels.push_back(copy_level({.range = desc.range, .triangles = desc.triangles}, 0));
    for (const Level& level : desc.coarser_levels) {
        if (!std::isfinite(level.error) || level.error < mesh.levels.back().error) {
            throw bad_argument(
                "level %zu: its error must be finite, and no less than the last level's",
                mesh.levels.size());
        }
        mesh.levels.push_back(copy_level(level, mesh.levels.size()));
    }
    mesh.bounds = bound_levels(desc.bounds, mesh.levels);
    return mesh;
}

Error too_many_meshes() noexcept {
    return make_error(ErrorCode::limit, "a scene is limited to %u meshes", limits::meshes);
}

void mark_mesh_edited(SceneData& scene, std::uint32_t slot) {
    if (!scene.meshes[slot].edited) scene.edited_meshes.push_back(slot);
    scene.meshes[slot].edited = scene.redescribed = true;
    scene.meshes[slot].revision = ++scene.last_mesh_revision;
}

void replace_mesh(SceneData& scene, std::uint32_t slot, MeshRecord&& contents) {
    mark_mesh_edited(scene, slot);
    MeshRecord& mesh = scene.meshes[slot];
    if (mesh.levels.size() > 1) --scene.meshes_with_levels;
    if (contents.levels.size() > 1) ++scene.meshes_with_levels;
    mesh.bounds = contents.bounds;
    mesh.levels = std::move(contents.levels);
    release(mesh.clusters);
}

}  // namespace

OrientedBox checked_box(const Bounds& bounds) {
    const Box* box = std::get_if<Box>(&bounds);
    if (box == nullptr) return *std::get_if<OrientedBox>(&bounds);
    for (int axis = 0; axis < 3; ++axis) {
        const double side = double{box->max[axis]} - box->min[axis];
        if (side < 0 && std::isfinite(side)) {
            throw bad_argument("the bounds' min is past their max along %c", "xyz"[axis]);
        }
    }
    return to_oriented(*box);
}

Result<void> Scene::reserve_meshes(std::uint32_t meshes) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        if (meshes > limits::meshes) return too_many_meshes();
        scene.meshes.reserve(meshes);
        scene.mesh_users.link(scene);
        return {};
    });
}

Result<MeshHandle> Scene::add_mesh(const MeshDesc& desc) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<MeshHandle> {
        if (scene.meshes.size() - scene.free_meshes.size() == limits::meshes)
            return too_many_meshes();
        MeshRecord contents = copy_mesh(desc);
        make_room(scene.edited_meshes, 1);
        auto slot = static_cast<std::uint32_t>(scene.meshes.size());
        if (scene.free_meshes.empty()) {
            scene.meshes.emplace_back().generation = scene.first_generation;
        } else {
            slot = scene.free_meshes.back();
            scene.free_meshes.pop_back();
        }
        replace_mesh(scene, slot, std::move(contents));
        MeshRecord& mesh = scene.meshes[slot];
        mesh.generation = next_generation(mesh.generation);
        return MeshHandle{slot, mesh.generation};
    });
}

Result<void> Scene::set_mesh(MeshHandle mesh, const MeshDesc& desc) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        find_mesh(scene, mesh);
        replace_mesh(scene, mesh.slot, copy_mesh(desc));
        return {};
    });
}

Result<void> Scene::remove_mesh(MeshHandle mesh) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<void> {
        if (const std::uint32_t users = find_mesh(scene, mesh).instance_count; users > 0) {
            return make_error(ErrorCode::out_of_order,
                              "mesh %u still has %u instances: remove them first", mesh.slot,
                              users);
        }
        make_room(scene.free_meshes, 1);
        replace_mesh(scene, mesh.slot, {});
        scene.free_meshes.push_back(mesh.slot);
        return {};
    });
}

Result<std::vector<std::uint32_t>> Scene::build_clusters(MeshHandle mesh) noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<std::vector<std::uint32_t>> {
        MeshRecord& record = find_mesh(scene, mesh);
        LevelRecord& finest = record.levels[0];
        const std::size_t indices = finest.indices.size();
        if (indices == 0) return bad_argument("mesh %u has no triangles to cluster", mesh.slot);
        if (indices / 3 > limits::clustered_triangles) {
            return make_error(ErrorCode::limit, "%zu triangles are past the limit of %u to cluster",
                              indices / 3, limits::clustered_triangles);
        }
        if (finest.range.count != 0 && finest.range.count != indices) {
            return bad_argument("mesh %u draws %u indices, but its triangles have %zu", mesh.slot,
                                finest.range.count, indices);
        }
        ClusteredTriangles result = cluster_triangles(finest.positions, finest.indices);
        mark_mesh_edited(scene, mesh.slot);
        std::ranges::copy(result.indices, finest.indices.begin());
        record.clusters = std::move(result.clusters);
        for (std::uint32_t& index : result.indices) index = finest.host_index(index);
        return std::move(result.indices);
    });
}

Result<std::span<const Cluster>> Scene::clusters(MeshHandle mesh) const noexcept {
    return with_data(data_, [&](SceneData& scene) -> Result<std::span<const Cluster>> {
        return std::span<const Cluster>(find_mesh(scene, mesh).clusters);
    });
}

}  // namespace sightline
