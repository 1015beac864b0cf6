#pragma once

#include <array>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <span>

#include "geometry/planes.hpp"
#include "geometry/view_setup.hpp"
#include "scene/scene_data.hpp"
#include "sightline/sections.hpp"

// Triangles and the faces of boxes, clipped in doubles relative to an origin.

namespace sightline {

/// The points that are inside all of some planes.
struct Volume {
    static constexpr std::uint32_t max_planes = 6 + limits::clip_planes;

    void add(const glm::dvec4& plane) noexcept { planes[count++] = plane; }
    [[nodiscard]] std::span<const glm::dvec4> all() const noexcept {
        return {planes.data(), count};
    }

    /// Those of the planes that the box is not wholly inside, each moved out by `slack`.
    [[nodiscard]] Volume crossing(const glm::dvec3& centre, const std::array<Vec3, 3>& half_axes,
                                  double slack) const noexcept;

    std::array<glm::dvec4, max_planes> planes;
    std::uint32_t count = 0;
};

/// The view's clip planes.
Volume clip_volume(const ViewSetup& setup) noexcept;

/// The sides, `margin_pixels` outside the viewport, then the near and far planes where there are
/// any. Unlike `ViewSetup::planes`, they make no allowance for rounding.
Volume exact_frustum(const View& view, const ViewSetup& setup, double margin_pixels) noexcept;

/// A convex polygon, a line or a point.
struct Polygon {
    /// Keeps what is inside the volume, and says whether that is anything. What is not finite
    /// stays.
    bool clip(const Volume& volume) noexcept;

    [[nodiscard]] glm::dvec3 normal() const noexcept {
        return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    }

    /// A plane adds one corner, or more where rounding has dented the outline.
    std::array<glm::dvec3, std::size_t{2} * (4 + Volume::max_planes)> corners;
    std::uint32_t count = 0;
};

/// From a mesh's space to the world minus an origin.
struct Placing {
    Placing(const Transform& transform, const glm::dvec3& origin) noexcept;

    glm::dvec3 operator()(const Vec3& point) const noexcept {
        return basis * to_dvec3(point) + position;
    }

    glm::dmat3 basis;
    glm::dvec3 position;
};

/// Calls `visit(polygon)` for each primitive until it returns true, and says whether it did.
template <typename Visit>
bool any_primitive(const Primitives& primitives, const Placing& placing, Visit&& visit) {
    Polygon polygon;
    for (std::size_t first = 0; first < primitives.indices.size(); first += primitives.corners) {
        polygon.count = primitives.corners;
        for (std::uint32_t corner = 0; corner < polygon.count; ++corner) {
            polygon.corners[corner] =
                placing(primitives.positions[primitives.indices[first + corner]]);
        }
        if (visit(polygon)) return true;
    }
    return false;
}

/// The same for the six faces of a box.
template <typename Visit>
bool any_face(const glm::dvec3& centre, const std::array<Vec3, 3>& half_axes, Visit&& visit) {
    constexpr std::array<std::array<int, 4>, 6> faces{
        {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
    const std::array<glm::dvec3, 8> corners = corners_of(centre, half_axes);
    Polygon polygon;
    for (const std::array<int, 4>& face : faces) {
        polygon.count = 0;
        for (const int corner : face) polygon.corners[polygon.count++] = corners[corner];
        if (visit(polygon)) return true;
    }
    return false;
}

inline Primitives triangles_of(const LevelRecord& level) noexcept {
    return {level.positions, level.indices};
}

inline Primitives triangles_of(const MeshRecord& mesh, const Cluster& cluster) noexcept {
    const LevelRecord& finest = mesh.levels.front();
    return {finest.positions,
            std::span(finest.indices).subspan(cluster.first_index, cluster.index_count)};
}

/// Whether the host draws exactly the scene's triangles for this instance, at every level.
bool has_known_surface(const SceneData& scene, const InstanceRecord& instance) noexcept;

/// Whether that is so, and the planes leave none of them.
bool surface_is_outside(const SceneData& scene, const InstanceRecord& instance,
                        const glm::dvec3& origin, const Volume& volume) noexcept;

}  // namespace sightline
