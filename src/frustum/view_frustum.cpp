#include "frustum/view_frustum.hpp"

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>

#include "geometry/conversions.hpp"
#include "geometry/planes.hpp"
#include "scene/level_choice.hpp"
#include "scene/world_box.hpp"

namespace sightline {
namespace {

/// The longer side, in pixels, of the rectangle around the box. Infinite if it reaches the eye.
double projected_size(const glm::dmat4& to_screen, const glm::dvec3& centre,
                      const std::array<Vec3, 3>& half_axes) noexcept {
    glm::dvec2 low(Extent::infinity);
    glm::dvec2 high(-Extent::infinity);
    for (const glm::dvec3& corner : corners_of(centre, half_axes)) {
        const glm::dvec4 point = to_screen * glm::dvec4(corner, 1);
        if (point.w <= 0) return Extent::infinity;
        const glm::dvec2 pixel = glm::dvec2(point) / point.w;
        low = glm::min(low, pixel);
        high = glm::max(high, pixel);
    }
    return std::max(high.x - low.x, high.y - low.y);
}

}  // namespace

ViewFrustum::ViewFrustum(const View& view, const ViewSetup& setup) noexcept
    : all_planes((1U << (setup.plane_count + setup.casters.plane_count)) - 1),
      margin_planes(((1U << side_count) - 1) | all_planes >> setup.plane_count
                                                                 << setup.plane_count),
      first_caster_plane(setup.plane_count),
      layers(setup.layers),
      levels(setup.levels),
      casters(setup.casters),
      origin(to_dvec3(view.origin)),
      to_screen(setup.to_screen),
      size(view.viewport.width, view.viewport.height),
      magnitude(setup.magnitude),
      min_pixels(view.min_pixels) {
    std::copy_n(setup.planes.begin(), setup.plane_count, planes.begin());
    std::copy_n(casters.planes.begin(), casters.plane_count, planes.begin() + first_caster_plane);
    // A lone sample lies half a pixel inside the edge, out of the reach of a snapped vertex.
    if (setup.target.multisampled) {
        least_margin = snap_pixels;
        planes = widened(0);
    }
}

ViewFrustum::Planes ViewFrustum::widened(float margin_pixels) const noexcept {
    const double margin = least_margin + margin_pixels;
    const glm::dvec4 w = glm::row(to_screen, 3);
    Planes result = planes;
    for (std::uint32_t side = 0; side < side_count; ++side) {
        const auto axis = static_cast<int>(side / 2);
        const glm::dvec4 pixel = glm::row(to_screen, axis);
        const glm::dvec4 plane = (side % 2 == 0 ? pixel : w * size[axis] - pixel) + w * margin;
        result[side] = plane / glm::length(glm::dvec3(plane));
    }
    for (std::uint32_t i = 0; i < casters.plane_count; ++i) {
        const glm::dvec4 plane = casters.planes[i] + w * (margin * casters.w_per_pixel[i]);
        result[first_caster_plane + i] = plane / glm::length(glm::dvec3(plane));
    }
    return result;
}

std::optional<ViewFrustum::Rejection> ViewFrustum::plane_beyond(const WorldBox& box,
                                                                float margin_pixels,
                                                                PlaneMask crossed) const noexcept {
    const glm::dvec3 centre = to_dvec3(box.centre) - origin;
    // The slack is the rounding of the box's own size, so twice covers its distance from the
    // centre.
    const double slack = 2.0 * box.slack + rounding_at(centre);
    const auto first_of = [&](const Planes& sides) -> std::optional<Rejection> {
        for (PlaneMask rest = crossed; rest != 0; rest &= rest - 1) {
            const auto plane = static_cast<std::uint32_t>(std::countr_zero(rest));
            const double distance = -farthest_along(sides[plane], centre, box.half_axes);
            if (distance > slack) return Rejection{plane, distance};
        }
        return std::nullopt;
    };
    return margin_pixels > 0 ? first_of(widened(margin_pixels)) : first_of(planes);
}

bool ViewFrustum::is_too_small(const WorldBox& box, const InstanceRecord& instance) const noexcept {
    if (min_pixels == 0 || instance.flags.keep_when_small) return false;
    const double side = projected_size(to_screen, to_dvec3(box.centre) - origin, box.half_axes);
    return side + 2.0 * instance.margin_pixels < min_pixels;
}

bool ViewFrustum::keeps(const SceneData& scene, const InstanceRecord& instance,
                        PlaneMask crossed) const noexcept {
    if (instance.has_detail && presence_of(scene, instance, levels) == Presence::absent)
        return false;
    const WorldBox box = place_box(scene.local_box(instance), instance);
    return !box.trusted ||
           (!plane_beyond(box, instance.margin_pixels, crossed) && !is_too_small(box, instance));
}

}  // namespace sightline
