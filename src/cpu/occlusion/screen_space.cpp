#include "cpu/occlusion/screen_space.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "geometry/depth_step.hpp"

namespace sightline {
namespace {

double normal_length(const glm::dvec4& plane) {
    return glm::length(glm::dvec3(plane));
}

float find_reach(const View& view, const TargetFacts& target, std::uint32_t subpixel_bits) {
    const float to_samples = target.multisampled ? 0.5F : 0.0F;
    const float snap = subpixel_bits == 0 ? static_cast<float>(snap_pixels)
                                          : std::ldexp(1.0F, -static_cast<int>(subpixel_bits));
    const double largest_coordinate =
        std::max(view.viewport.x + view.viewport.width, view.viewport.y + view.viewport.height) +
        ScreenSpace::guard_pixels;
    return to_samples + snap + static_cast<float>(largest_coordinate * host_rounding);
}

double find_horizon(const glm::dvec3& n, const glm::dvec3& w) {
    if (w == glm::dvec3(0)) return 0;
    const double along = glm::dot(n, w) / glm::dot(w, w);
    // With an oblique near plane, it differs across the picture.
    constexpr double least_tilt = 1e-4;
    const bool is_level = glm::length(n - w * along) <= least_tilt * glm::length(w);
    return is_level && along > 0 && along < 1 ? along : 0;
}

}  // namespace

ScreenSpace::ScreenSpace(const View& view, const ViewSetup& setup,
                         const CpuOptions& options) noexcept
    : origin(view.origin[0], view.origin[1], view.origin[2]),
      eye(setup.eye),
      width(static_cast<int>(view.viewport.width)),
      height(static_cast<int>(view.viewport.height)),
      reach_pixels(find_reach(view, setup.target, options.subpixel_bits)),
      depth_step(find_depth_step(setup.target, options.depth_bits)),
      depth_tolerance(2 * view.depth_tolerance),
      drawn_nearness(setup.target.surely_drawn_nearness()),
      min_pixels(view.min_pixels),
      magnitude(setup.magnitude),
      pixels_per_unit(setup.pixels_per_unit) {
    glm::dmat4 rows = glm::transpose(setup.to_screen);
    const glm::dvec4 w = rows[3];
    for (int axis = 0; axis < 2; ++axis) {
        rows[axis] -= w * 0.5;
        const double side = axis == 0 ? width : height;
        for (const glm::dvec4& plane :
             {rows[axis] + w * guard_pixels, w * (side + guard_pixels) - rows[axis]}) {
            planes[plane_count++] = plane / normal_length(plane);
            pixel_gain = std::max(pixel_gain, normal_length(plane));
        }
    }
    // Also for a host that clamps depth: leaving out part of an occluder is always safe.
    const glm::dvec4 near_plane = w * drawn_nearness - rows[2];
    planes[plane_count++] = near_plane / normal_length(near_plane);
    for (std::uint32_t plane = setup.first_clip_plane; plane < setup.plane_count; ++plane) {
        planes[plane_count++] = setup.planes[plane];
    }
    w_gain = normal_length(w);
    // Where n is a difference of the host's z and w, their roundings do not cancel: a combined
    // matrix rounds each row on its own.
    n_gain = normal_length(rows[2]) + (setup.target.depth_is_nearness() ? 0 : w_gain);
    near_margin = 2 * (n_gain + w_gain) / normal_length(near_plane);

    horizon = find_horizon(rows[2], w);
    rows[2] -= w * horizon;
    drawn_nearness -= horizon;
    depth_step += static_cast<float>(horizon) * depth_rounding;
    to_screen = glm::transpose(rows);
    to_screen_floats = to_screen;

    const int front_winding = glm::determinant(to_screen) > 0 ? 1 : -1;
    drawn_winding = setup.target.faces.doubted_side > 0 ? -front_winding : front_winding;
}

}  // namespace sightline
