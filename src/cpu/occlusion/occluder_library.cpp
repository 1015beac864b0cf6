#include "cpu/occlusion/occluder_library.hpp"

#include <optional>

#include "sightline/limits.hpp"
#include "support/errors.hpp"

namespace sightline {

bool is_live(const SceneData& scene, MeshHandle mesh) noexcept {
    return mesh.slot < scene.meshes.size() && !scene.meshes[mesh.slot].levels.empty() &&
           scene.meshes[mesh.slot].generation == mesh.generation;
}

void OccluderLibrary::update(const SceneData& scene) {
    if (scene_version_ == scene.version()) return;
    meshes_.resize(scene.meshes.size());

    std::optional<OccluderMeshBuilder> builder;
    const auto prepare = [&](std::uint32_t slot) {
        const MeshRecord& record = scene.meshes[slot];
        if (meshes_[slot].revision == record.revision) return;
        if (!builder) builder.emplace();
        Prepared prepared{.revision = record.revision};
        if (!record.levels.empty()) prepared.finest = builder->build(record.levels[0]);
        for (std::size_t level = 1; level < record.levels.size(); ++level) {
            prepared.coarser.push_back(builder->build(record.levels[level]));
        }
        meshes_[slot] = std::move(prepared);
    };
    if (const std::optional<SceneChanges> changes = scene.changes_since(scene_version_)) {
        for (const std::uint32_t slot : changes->meshes) prepare(slot);
    } else {
        for (std::uint32_t slot = 0; slot < meshes_.size(); ++slot) prepare(slot);
    }
    scene_version_ = scene.version();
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
