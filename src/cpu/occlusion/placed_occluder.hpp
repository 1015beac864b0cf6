#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>

#include "cpu/occlusion/frame_view.hpp"

namespace sightline {

/// Names an occluder: an instance's slot, or this bit with an index into the host's occluders.
inline constexpr std::uint32_t host_occluder_bit = 1U << 31;

/// An occluder as a view draws it in this frame. It is looked up anew in every frame, so nothing
/// that history remembers can be out of date.
struct PlacedOccluder {
    /// `mesh` is null if the occluder is gone, or hides nothing in this view.
    PlacedOccluder(const FrameView& frame, std::uint32_t name) noexcept;

    const OccluderMesh* mesh = nullptr;
    const Vec3* positions = nullptr;
    const OrientedBox* bounds = nullptr;
    glm::dmat3 basis;
    glm::dvec3 position;
    glm::dvec3 squared_scales;  ///< Of the columns of the basis.
    int drawn_winding = 0;      ///< As in `ScreenSpace`, if it is not `two_sided`.
    bool two_sided = false;

private:
    void place(const FrameView& frame, const Transform& transform, std::uint32_t mesh_slot,
               std::uint32_t level, bool is_two_sided) noexcept;
};

/// How much of an occluder is large enough on screen to be worth drawing.
struct OccluderSize {
    std::uint32_t polygons = 0;  ///< The first so many of its mesh.
    bool adds_up = false;        ///< They hide only all together.
    float distance = 0;          ///< Orders occluders from near to far.
};

/// Counts the polygons that would cover `least_pixels`, by weight, if they faced the
/// eye from the nearest point of the occluder.
OccluderSize measure_occluder(const PlacedOccluder& occluder, const ScreenSpace& screen,
                              float least_pixels, Detail detail) noexcept;

}  // namespace sightline
