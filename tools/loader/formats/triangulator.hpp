#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <span>
#include <vector>

#include "loader/formats/point_tree.hpp"
#include "sightline/geometry.hpp"

namespace sightline::tools::formats {

using Indices = std::vector<std::uint32_t>;

/// Cuts a file's polygons into triangles by clipping ears. That can take cubic time, so it counts
/// its steps, and refuses a file that needs far more than its size accounts for.
class Triangulator {
public:
    /// Appends two triangles fewer than there are corners, wound as the polygon is. It may be
    /// concave or warped, and may touch itself. The corners must be in range.
    void triangulate(std::span<const DVec3> positions, std::span<const std::uint32_t> corners,
                     Indices& triangles);

    /// One polygon that goes round the outline, and into each hole and back.
    Indices join_holes(std::span<const DVec3> positions, Indices outline,
                       std::vector<Indices> holes);

private:
    struct Corner {
        glm::dvec2 point;
        std::uint32_t before = 0;
        std::uint32_t after = 0;
        bool clipped = false;
        std::size_t place_in_queue = 0;  ///< Its latest. The earlier ones are void.
    };

    void spend(std::uint64_t steps);
    [[nodiscard]] double turn_at(std::uint32_t corner) const;
    bool is_ear(std::uint32_t corner);
    void enqueue(std::uint32_t corner);

    std::vector<Corner> ring_;
    PointTree blockers_;  ///< The corners that are not convex. Only they can lie in an ear.
    Indices queue_;       ///< The corners that may be ears.
    std::uint64_t steps_left_ = 50'000'000;
};

}  // namespace sightline::tools::formats
