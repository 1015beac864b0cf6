#include "cpu/occlusion/occluder_library.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <optional>

#include "sightline/limits.hpp"
#include "support/errors.hpp"

namespace sightline {

bool is_live(const SceneData& scene, MeshHandle mesh) noexcept {
    return mesh.slot < scene.meshes.size() && !scene.meshes[mesh.slot].levels.empty() &&
           scene.meshes[mesh.slot].generation == mesh.generation;
}

bool may_occlude(const InstanceRecord& instance) noexcept {
    const InstanceFlags flags = instance.flags;
    return instance.mesh != no_index && instance.own_bounds == no_index &&
           instance.margin_pixels == 0 && !flags.hidden && !flags.see_through &&
           !flags.never_occludes && !flags.always_drawn && !flags.transform_on_gpu;
}

double greatest_area_scale(const glm::dmat3& basis) noexcept {
    const glm::dvec3 squares(glm::dot(basis[0], basis[0]), glm::dot(basis[1], basis[1]),
                             glm::dot(basis[2], basis[2]));
    return std::sqrt(
        std::max({squares.x * squares.y, squares.y * squares.z, squares.z * squares.x}));
}

void OccluderLibrary::Prepared::summarise(const MeshRecord& record) noexcept {
    if (record.levels.empty()) return;
    const LevelRecord& level = record.levels[0];
    const std::size_t count = std::max<std::size_t>(level.range.count, level.indices.size()) / 3;
    triangles = count == 0
                    ? InstanceSize::many
                    : static_cast<std::uint16_t>(std::min<std::size_t>(count, InstanceSize::many));
    const auto include = [&](const OccluderMesh& mesh) {
        if (!mesh.polygons.empty())
            largest_area =
                std::max(largest_area, mesh.polygons[0].area * mesh.weight(Detail::fine));
    };
    include(finest);
    std::ranges::for_each(coarser, include);
}

void OccluderLibrary::update(const SceneData& scene) {
    if (scene_version_ == scene.version()) return;
    meshes_.grow_to(scene.meshes.size());
    sizes_.reserve(scene.instances.capacity());
    sizes_.resize(scene.instances.size());

    std::optional<OccluderMeshBuilder> builder;
    const auto prepare = [&](std::uint32_t slot) {
        const MeshRecord& record = scene.meshes[slot];
        if (meshes_[slot].revision == record.revision) return;
        if (!builder) builder.emplace();
        Prepared prepared{.revision = record.revision};
        if (!record.levels.empty())
            prepared.finest = builder->build(record.levels[0], record.bounds);
        for (std::size_t level = 1; level < record.levels.size(); ++level) {
            prepared.coarser.push_back(builder->build(record.levels[level], record.bounds));
        }
        prepared.summarise(record);
        meshes_[slot] = std::move(prepared);
    };
    const auto note = [&](std::uint32_t slot) { sizes_[slot] = measure(scene.instances[slot]); };
    if (const std::optional<SceneChanges> changes = scene.changes_since(scene_version_)) {
        std::ranges::for_each(changes->meshes, prepare);
        std::ranges::for_each(changes->instances, note);
    } else {
        for (std::uint32_t slot = 0; slot < scene.meshes.size(); ++slot) prepare(slot);
        for (std::uint32_t slot = 0; slot < sizes_.size(); ++slot) note(slot);
    }
    scene_version_ = scene.version();
}

InstanceSize OccluderLibrary::measure(const InstanceRecord& instance) const noexcept {
    if (instance.mesh == no_index) return {};
    const Prepared& mesh = meshes_[instance.mesh];
    const double side =
        may_occlude(instance)
            ? std::sqrt(mesh.largest_area *
                        greatest_area_scale(glm::make_mat3(instance.transform().basis.data())))
            : 0;
    // A NaN becomes 0.
    return {mesh.triangles, upper_half(side > 0 ? static_cast<float>(std::min(side, 1e38)) : 0.0F)};
}

void OccluderLibrary::set_host_occluders(const SceneData& scene,
                                         std::span<const Occluder> occluders) {
    if (occluders.size() > limits::instances) {
        throw make_error(ErrorCode::limit, "%zu occluders are past the limit of %u",
                         occluders.size(), limits::instances);
    }
    for (std::size_t index = 0; index < occluders.size(); ++index) {
        if (!is_live(scene, occluders[index].mesh)) {
            throw make_error(ErrorCode::stale_handle, "the mesh of occluder %zu is gone", index);
        }
    }
    host_.assign(occluders.begin(), occluders.end());
    ++host_version_;
}

}  // namespace sightline
