#pragma once

#include <array>
#include <cstdint>

#include "geometry/view_setup.hpp"
#include "scene/scene_data.hpp"

namespace sightline {

/// One bit for each of a view's planes: those that a box may still cross.
using PlaneMask = std::uint32_t;

/// A view's planes, ready to be tested against. It refers to nothing, and allocates nothing.
struct ViewFrustum {
    static constexpr std::uint32_t side_count = 4;
    using Planes = std::array<glm::dvec4, 6 + limits::clip_planes>;

    ViewFrustum() = default;
    ViewFrustum(const View& view, const ViewSetup& setup) noexcept;

    /// The planes, with the sides moved out by this many pixels.
    [[nodiscard]] Planes widened(float margin_pixels) const noexcept;

    /// How far a host's vertex near this point, relative to `origin`, may be from its exact place.
    [[nodiscard]] double rounding_at(const glm::dvec3& point) const noexcept {
        return host_rounding *
               (std::abs(point.x) + std::abs(point.y) + std::abs(point.z) + magnitude);
    }

    /// The last word on an instance: its oriented box against the planes in `crossed`, with its
    /// margin, and then `min_pixels`. Layers and hiding are not looked at.
    [[nodiscard]] bool keeps(const SceneData& scene, const InstanceRecord& instance,
                             PlaneMask crossed) const noexcept;

    Planes planes{};  ///< As in ViewSetup.
    PlaneMask all_planes = 0;
    std::uint32_t layers = 0;  ///< 0 for an empty viewport.
    glm::dvec3 origin{};
    glm::dmat4 to_screen{};
    glm::dvec2 size{};  ///< Of the viewport, in pixels.
    double magnitude = 0;
    double least_margin = 0;  ///< In pixels. `planes` has it already.
    float min_pixels = 0;
};

}  // namespace sightline
