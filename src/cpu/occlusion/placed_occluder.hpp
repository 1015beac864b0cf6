#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>

#include "cpu/occlusion/frame_view.hpp"
#include "cpu/occlusion/kernels.hpp"

namespace sightline {

/// Names an occluder: an instance's slot, or this bit with an index into the host's occluders.
inline constexpr std::uint32_t host_occluder_bit = 1U << 31;

/// An occluder as a view draws it in this frame. It is looked up anew in every frame, so nothing
/// that history remembers can be out of date.
struct PlacedOccluder {
    PlacedOccluder() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the rest unset.
    /// `mesh` is null if the occluder is gone, or hides nothing in this view.
    PlacedOccluder(const FrameView& frame, std::uint32_t name) noexcept;

    void prefetch_polygon(std::uint32_t index) const noexcept {
        if (mesh == nullptr || index >= mesh->polygons.size()) return;
        const std::uint32_t* vertices = &mesh->corners[mesh->polygons[index].first_corner];
        prefetch(positions[vertices[0]]);
        prefetch(positions[vertices[2]]);
    }

    const OccluderMesh* mesh = nullptr;
    const Vec3* positions = nullptr;
    const OrientedBox* bounds = nullptr;
    glm::dmat3 basis;
    glm::dvec3 position;
    glm::dvec3 offset;          ///< From the view's origin.
    double distance = 0;        ///< Its length, plus the view's magnitude.
    glm::dvec3 squared_scales;  ///< Of the columns of the basis.
    int drawn_winding = 0;      ///< As in `ScreenSpace`, if it is not `two_sided`.
    bool two_sided = false;

private:
    void place(const FrameView& frame, const Transform& transform, std::uint32_t mesh_slot,
               std::uint32_t level, bool is_two_sided) noexcept;
};

/// Fills in what a query needs of the occluder, for the polygons that could cover
/// `query.least_pixels`, by weight, if they faced the eye from its nearest point.
void aim_query(const PlacedOccluder& occluder, const ScreenSpace& screen, Detail detail,
               PolygonQuery& query) noexcept;

}  // namespace sightline
