#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x4.hpp>

#include "geometry/view_setup.hpp"
#include "sightline/cpu.hpp"

namespace sightline {

/// A view as occlusion sees it, with the bounds on what the host's GPU may do differently.
struct ScreenSpace {
    /// Polygons are clipped this far outside the viewport, where their new edges cost no pixel.
    static constexpr double guard_pixels = 256;
    /// The relative error of a nearness after a few operations on floats, the host's or ours.
    static constexpr float depth_rounding = 0x1p-20F;
    /// The four guard planes and the near plane, which come before the view's clip planes.
    static constexpr std::uint32_t own_plane_count = 5;

    ScreenSpace() = default;
    ScreenSpace(const View& view, const ViewSetup& setup, const CpuOptions& options) noexcept;

    bool operator==(const ScreenSpace&) const = default;

    /// As `ViewSetup::to_screen`, but with pixel centres at whole coordinates, and with nearness
    /// counted from `horizon`.
    glm::dmat4 to_screen{};
    glm::mat4 to_screen_floats{};
    /// The view's nearness of what is infinitely far, if that is above 0. Without it, the ratio of
    /// two nearnesses is about that of the distances.
    double horizon = 0;
    glm::dvec3 origin{};
    glm::dvec4 eye{};
    int width = 0;
    int height = 0;

    /// What occluders are clipped to, with unit normals.
    std::array<glm::dvec4, own_plane_count + limits::clip_planes> planes{};
    std::uint32_t plane_count = 0;

    /// The sign of the screen area of the triangles that the host draws: the fronts, if it draws
    /// both.
    int drawn_winding = 0;

    /// Along either axis, the distance from a pixel's centre to its farthest sample, plus that by
    /// which snapping and our own floats may move an edge.
    float reach_pixels = 0;
    /// Nearness by which two surfaces may differ and still tie in the host's depth buffer.
    float depth_step = 0;
    /// Twice the view's, since an occluder may be pushed away while what it hides is pulled nearer.
    float depth_tolerance = 0;
    /// The host may clip away what is nearer than this.
    double drawn_nearness = 1;
    float min_pixels = 0;

    double magnitude = 0;
    double pixels_per_unit = 0;
    /// Moving a point by one unit moves it at most `pixel_gain / w` pixels along either axis, and
    /// changes its n and its w by at most `n_gain` and `w_gain`.
    double pixel_gain = 0;
    double n_gain = 0;
    double w_gain = 0;
    /// A point that may be off by one unit is surely drawn if it is this far past the near plane.
    double near_margin = 0;
};

}  // namespace sightline
