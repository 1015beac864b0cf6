#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <span>
#include <vector>

#include "cpu/occlusion/bits.hpp"
#include "cpu/occlusion/occluder_mesh.hpp"
#include "scene/scene_data.hpp"
#include "sightline/cpu.hpp"
#include "support/chunked_array.hpp"

namespace sightline {

/// What decides how much work an instance is worth, small enough to stay in the cache.
struct InstanceSize {
    /// The most that `triangles` holds, and its value where the scene does not know.
    static constexpr std::uint16_t many = 0xFFFF;

    std::uint16_t triangles = 0;
    /// The upper half of a float: the square root of the area of its largest polygon, in the world.
    std::uint16_t polygon_side_bits = 0;

    [[nodiscard]] float polygon_side() const noexcept { return from_upper_half(polygon_side_bits); }
};

/// All that can occlude, for every view: the polygons of the scene's meshes, and the host's own
/// occluders.
class OccluderLibrary {
public:
    /// Prepares the meshes and measures the instances that the scene has logged since the last
    /// call.
    void update(const SceneData& scene);

    /// Throws an `Error` for a stale mesh, and then changes nothing.
    void set_host_occluders(const SceneData& scene, std::span<const Occluder> occluders);

    [[nodiscard]] const OccluderMesh& mesh(std::uint32_t slot, std::uint32_t level) const noexcept {
        return level == 0 ? meshes_[slot].finest : meshes_[slot].coarser[level - 1];
    }

    /// A mover's scale may have changed since. `measure` has it as it is.
    [[nodiscard]] InstanceSize size(std::uint32_t slot) const noexcept { return sizes_[slot]; }
    [[nodiscard]] InstanceSize measure(const InstanceRecord& instance) const noexcept;

    [[nodiscard]] std::span<const Occluder> host_occluders() const noexcept { return host_; }

    /// Changes whenever the scene or the host's occluders do.
    [[nodiscard]] std::uint64_t version() const noexcept { return scene_version_ + host_version_; }

private:
    struct Prepared {
        OccluderMesh finest;
        std::vector<OccluderMesh> coarser;
        std::uint64_t revision = 0;
        float largest_area = 0;
        std::uint16_t triangles = 0;

        void summarise(const MeshRecord& record) noexcept;
    };

    ChunkedArray<Prepared> meshes_;
    std::vector<InstanceSize> sizes_;
    std::vector<Occluder> host_;
    std::uint64_t scene_version_ = 0;
    std::uint64_t host_version_ = 0;
};

/// Whether the host draws exactly the mesh's triangles, opaque, where the scene has them.
bool may_occlude(const InstanceRecord& instance) noexcept;

/// The most that a basis without shear multiplies an area by.
double greatest_area_scale(const glm::dmat3& basis) noexcept;

/// Whether the handle still names a mesh of the scene.
bool is_live(const SceneData& scene, MeshHandle mesh) noexcept;

}  // namespace sightline
