#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/occlusion/occluder_mesh.hpp"
#include "scene/scene_data.hpp"
#include "sightline/cpu.hpp"

namespace sightline {

/// All that can occlude, for every view: the polygons of the scene's meshes, and the host's own
/// occluders.
class OccluderLibrary {
public:
    /// Prepares the meshes that are new or changed since the last call.
    void update(const SceneData& scene);

    /// Throws an `Error` for a stale mesh, and then changes nothing.
    void set_host_occluders(const SceneData& scene, std::span<const Occluder> occluders);

    [[nodiscard]] const OccluderMesh& mesh(std::uint32_t slot, std::uint32_t level) const noexcept {
        return level == 0 ? meshes_[slot].finest : meshes_[slot].coarser[level - 1];
    }

    [[nodiscard]] std::span<const Occluder> host_occluders() const noexcept { return host_; }

    /// Changes whenever the scene or the host's occluders do.
    [[nodiscard]] std::uint64_t version() const noexcept { return scene_version_ + host_version_; }

private:
    struct Prepared {
        OccluderMesh finest;
        std::vector<OccluderMesh> coarser;
        std::uint64_t revision = 0;
    };

    std::vector<Prepared> meshes_;
    std::vector<Occluder> host_;
    std::uint64_t scene_version_ = 0;
    std::uint64_t host_version_ = 0;
};

/// Whether the handle still names a mesh of the scene.
bool is_live(const SceneData& scene, MeshHandle mesh) noexcept;

}  // namespace sightline
