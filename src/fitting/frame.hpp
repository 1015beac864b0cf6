#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <span>

namespace sightline {

using PointSpan = std::span<const glm::dvec3>;

/// The box around some points along three perpendicular unit axes, which are the columns.
struct FramedBox {
    FramedBox(PointSpan points, const glm::dmat3& frame) noexcept;

    [[nodiscard]] glm::dvec3 size() const noexcept { return high - low; }
    [[nodiscard]] glm::dvec3 centre() const noexcept { return axes * ((low + high) * 0.5); }
    [[nodiscard]] double area() const noexcept;

    glm::dmat3 axes;
    glm::dvec3 low;  ///< Along the axes.
    glm::dvec3 high;
};

}  // namespace sightline
