#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "scene/scene_data.hpp"

namespace sightline {

/// How far to go into finely divided surfaces.
enum class Detail : std::uint8_t { usual, fine };

/// One level's triangles, joined where they form a flat convex polygon. Every corner and outer
/// edge is one of the host's, so a polygon covers exactly what its triangles cover.
struct OccluderMesh {
    static constexpr std::uint32_t max_corners = 8;

    struct Polygon {
        float area;  ///< Weighted by its face, and rounded down to a half octave.
        std::uint32_t first_corner;
        std::uint32_t corner_count;
    };

    std::vector<Polygon> polygons;       ///< The largest first.
    std::vector<std::uint32_t> corners;  ///< Into the level's positions.

    /// For a rough look at many polygons at once: seven columns, each as long as `polygons`, and
    /// then padding. They hold the centre, the normal times the area, and the radius.
    std::vector<float> sketches;

    /// A finely divided surface, such as terrain or a curved wall, hides much with polygons that
    /// each hide little. Their areas count this many times over.
    float area_weight = 1;

    [[nodiscard]] float weight(Detail detail) const noexcept {
        return detail == Detail::fine ? area_weight * area_weight : area_weight;
    }

    [[nodiscard]] std::uint32_t count_at_least(float area) const noexcept;
};

/// Builds one mesh after another with the same working memory.
class OccluderMeshBuilder {
public:
    /// Leaves out the triangles that have no area or are not finite.
    OccluderMesh build(const LevelRecord& level, const OrientedBox& bounds);

private:
    using Triangle = std::array<std::uint32_t, 3>;

    struct Draft {
        std::array<std::uint32_t, OccluderMesh::max_corners> corners;
        glm::vec3 normal;  ///< Of its first triangle, with unit length.
        float area;
        std::uint32_t corner_count;
        std::uint32_t face;  ///< This draft, or an earlier one of the same flat face.
    };

    std::uint32_t face_of(std::uint32_t draft);
    void weigh_by_faces();
    void add_triangle(const Triangle& triangle);
    void join_triangle(const Triangle& triangle, const glm::vec3& normal, float area);
    [[nodiscard]] bool try_to_extend(Draft& draft, std::uint32_t from, std::uint32_t to,
                                     std::uint32_t apex) const;
    [[nodiscard]] glm::vec3 position(std::uint32_t vertex) const;
    [[nodiscard]] OccluderMesh sort_drafts();
    void sketch(OccluderMesh& mesh) const;

    std::span<const Vec3> positions_;
    float least_joined_area_ = 0;
    std::vector<Draft> drafts_;
    std::vector<float> face_areas_;
    std::vector<std::uint32_t> order_;
    /// The draft that last had an edge with each hash. The triangles of a face come close together
    /// in nearly every mesh, so this finds what a full adjacency would at a fraction of its cost.
    std::array<std::uint32_t, 2048> recent_edges_{};
    /// Drafts are numbered on from mesh to mesh, so that the table need not be cleared.
    std::uint32_t drafts_before_ = 1;
};

}  // namespace sightline
