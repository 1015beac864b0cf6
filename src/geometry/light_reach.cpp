#include "geometry/light_reach.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

#include "geometry/planes.hpp"
#include "geometry/view_setup.hpp"

namespace sightline {

ConeVolume as_cone(const SphereVolume& sphere) noexcept {
    return {.apex = sphere.centre, .range = sphere.radius, .half_angle = std::numbers::pi_v<float>};
}

Result<LightReach> LightReach::of(const ConeVolume& volume) noexcept {
    const auto invalid = [](const char* message) {
        return Error(ErrorCode::invalid_argument, message);
    };
    const glm::dvec3 apex = to_dvec3(volume.apex);
    const double length = glm::length(to_dvec3(volume.direction));
    if (!std::isfinite(apex.x + apex.y + apex.z)) {
        return invalid("the volume's centre or apex is not finite");
    }
    if (!(volume.range >= 0)) return invalid("the volume's radius or range must be 0 or more");
    if (!std::isfinite(length) || length == 0) {
        return invalid("the cone's direction must be finite and not zero");
    }
    if (!(volume.half_angle >= 0 && volume.half_angle <= std::numbers::pi_v<float>)) {
        return invalid("the cone's half_angle must be from 0 to pi radians");
    }
    const double angle = std::min(double{volume.half_angle}, std::numbers::pi);
    return LightReach{apex, to_dvec3(volume.direction) / length, volume.range, std::cos(angle),
                      std::sin(angle)};
}

LightReach LightReach::widened(double distance, double share) const noexcept {
    if (!(share < 0.5)) return {apex, axis, HUGE_VAL};
    const double angle = std::min(std::atan2(sine, cosine) + std::asin(share), std::numbers::pi);
    return {apex,
            axis,
            range / (1 - share),
            std::cos(angle),
            std::sin(angle),
            (slack + distance) / (1 - share)};
}

bool LightReach::may_touch(const DVec3& box_centre, const std::array<Vec3, 3>& half_axes,
                           double box_slack) const noexcept {
    const glm::dvec3 centre = to_dvec3(box_centre) - apex;
    const double room = slack + 2 * box_slack + host_rounding * glm::length(centre);
    const auto lies_beyond = [&](const glm::dvec3& direction, double distance) {
        return glm::dot(direction, centre) - projected_radius(direction, half_axes) >
               (distance + room) * glm::length(direction);
    };

    // The direction to the box's nearest point, which is exact unless the box is sheared.
    glm::dvec3 nearest = centre;
    for (const Vec3& half_axis : half_axes) {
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
        return off_axis <= room || !lies_beyond(across * (cosine / off_axis) - axis * sine, 0);
    }
    // A wide cone leaves a convex one dark, which holds the box if it holds every corner.
    return std::ranges::any_of(corners_of(centre, half_axes), [&](const glm::dvec3& corner) {
        const double depth = glm::dot(corner, axis);
        return glm::length(corner - axis * depth) * cosine - depth * sine <= room;
    });
}

}  // namespace sightline
