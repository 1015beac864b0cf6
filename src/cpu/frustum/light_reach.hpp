#pragma once

#include <glm/vec3.hpp>

#include "scene/scene_data.hpp"

namespace sightline {

/// A checked cone with a range. A sphere is one whose half-angle is pi.
struct LightReach {
    /// The last word on an instance: false only if a plane or a cone parts its box from the light.
    [[nodiscard]] bool may_touch(const WorldBox& box) const noexcept;

    glm::dvec3 apex{};
    glm::dvec3 axis{0, 0, -1};  ///< Of unit length.
    double range = 0;
    double cosine = -1;  ///< Of the half-angle.
    double sine = 0;
};

}  // namespace sightline
