#pragma once

#include <array>
#include <glm/vec3.hpp>

#include "sightline/geometry.hpp"
#include "sightline/result.hpp"

namespace sightline {

/// A checked cone with a range, in the world. A sphere is one whose half-angle is pi.
struct LightReach {
    /// Fails, naming the field, for one that is not finite or is out of range.
    static Result<LightReach> of(const ConeVolume& volume) noexcept;

    /// Also holds the points within `distance`, plus `share` of their distance from the apex.
    [[nodiscard]] LightReach widened(double distance, double share) const noexcept;

    /// False only if a plane or a cone parts the box, with `box_slack` around it, from the light.
    [[nodiscard]] bool may_touch(const DVec3& box_centre, const std::array<Vec3, 3>& half_axes,
                                 double box_slack) const noexcept;

    bool operator==(const LightReach&) const = default;

    glm::dvec3 apex{};
    glm::dvec3 axis{0, 0, -1};  ///< Of unit length.
    double range = 0;
    double cosine = -1;  ///< Of the half-angle.
    double sine = 0;
    double slack = 0;  ///< It reaches this far outside the cone and the range.
};

ConeVolume as_cone(const SphereVolume& sphere) noexcept;

}  // namespace sightline
