#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "geometry/view_setup.hpp"
#include "scene/scene_data.hpp"

namespace sightline {

/// One bit for each of a view's planes: those that a box may still cross.
using PlaneMask = std::uint32_t;

/// A view's planes, ready to be tested against. It refers to nothing, and allocates nothing.
struct ViewFrustum {
    static constexpr std::uint32_t side_count = 4;
    using Planes = std::array<glm::dvec4, 6 + limits::clip_planes + CasterVolume::max_planes>;

    ViewFrustum() = default;
    ViewFrustum(const View& view, const ViewSetup& setup) noexcept;

    /// The planes, with those of `margin_planes` moved out by this many pixels.
    [[nodiscard]] Planes widened(float margin_pixels) const noexcept;

    /// How far a host's vertex near this point, relative to `origin`, may be from its exact place.
    [[nodiscard]] double rounding_at(const glm::dvec3& point) const noexcept {
        return host_rounding *
               (std::abs(point.x) + std::abs(point.y) + std::abs(point.z) + magnitude);
    }

    struct Rejection {
        std::uint32_t plane;
        double distance;  ///< From the plane to the nearest point of the box.
    };

    /// The first of the planes in `crossed` that a trusted box lies wholly beyond.
    [[nodiscard]] std::optional<Rejection> plane_beyond(const WorldBox& box, float margin_pixels,
                                                        PlaneMask crossed) const noexcept;
    [[nodiscard]] bool is_too_small(const WorldBox& box,
                                    const InstanceRecord& instance) const noexcept;

    /// The last word on an instance: its oriented box against the planes in `crossed`, with its
    /// margin, then `min_pixels` and its range of distances. Layers, hiding and the light's reach
    /// are not looked at.
    [[nodiscard]] bool keeps(const SceneData& scene, const InstanceRecord& instance,
                             PlaneMask crossed) const noexcept;

    Planes planes{};  ///< Those of the ViewSetup, then those of its casters.
    PlaneMask all_planes = 0;
    PlaneMask margin_planes = 0;  ///< The sides, and the casters'.
    std::uint32_t first_caster_plane = 0;
    LayerMask layers = 0;
    LevelRule levels{};
    CasterVolume casters{};
    glm::dvec3 origin{};
    glm::dmat4 to_screen{};
    glm::dvec2 size{};  ///< Of the viewport, in pixels.
    double magnitude = 0;
    double least_margin = 0;  ///< In pixels. `planes` has it already.
    float min_pixels = 0;
};

}  // namespace sightline
