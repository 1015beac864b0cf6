#include "cpu/frustum/light_reach.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "geometry/planes.hpp"
#include "geometry/view_setup.hpp"

namespace sightline {

bool LightReach::may_touch(const WorldBox& box) const noexcept {
    const glm::dvec3 centre = to_dvec3(box.centre) - apex;
    const double slack = 2.0 * box.slack + host_rounding * glm::length(centre);
    const auto lies_beyond = [&](const glm::dvec3& direction, double distance) {
        return glm::dot(direction, centre) - projected_radius(direction, box.half_axes) >
               (distance + slack) * glm::length(direction);
    };

    // The direction to the box's nearest point, which is exact unless the box is sheared.
    glm::dvec3 nearest = centre;
    for (const Vec3& half_axis : box.half_axes) {
        const glm::dvec3 half = to_dvec3(half_axis);
        const double squared = glm::dot(half, half);
        if (squared > 0) nearest -= half * std::clamp(glm::dot(nearest, half) / squared, -1.0, 1.0);
    }
    if (lies_beyond(nearest, range)) return false;

    const double along = glm::dot(centre, axis);
    const glm::dvec3 across = centre - axis * along;
    const double off_axis = glm::length(across);
    if (cosine >= 0) {
        if (lies_beyond(-axis, 0)) return false;
        return off_axis <= slack || !lies_beyond(across * (cosine / off_axis) - axis * sine, 0);
    }
    // A wide cone leaves a convex one dark, which holds the box if it holds every corner.
    return std::ranges::any_of(corners_of(centre, box.half_axes), [&](const glm::dvec3& corner) {
        const double depth = glm::dot(corner, axis);
        return glm::length(corner - axis * depth) * cosine - depth * sine <= slack;
    });
}

}  // namespace sightline
