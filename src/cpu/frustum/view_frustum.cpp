#include "cpu/frustum/view_frustum.hpp"

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>

#include "geometry/conversions.hpp"
#include "geometry/planes.hpp"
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
    : planes(setup.planes),
      all_planes((1U << setup.plane_count) - 1),
      layers(view.viewport.width == 0 || view.viewport.height == 0 ? 0 : view.layers),
      origin(to_dvec3(view.origin)),
      to_screen(setup.to_screen),
      size(view.viewport.width, view.viewport.height),
      magnitude(setup.magnitude),
      min_pixels(view.min_pixels) {
    // A lone sample lies half a pixel inside the edge, out of the reach of a snapped vertex.
    if (view.samples > 1) {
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
    return result;
}

bool ViewFrustum::keeps(const SceneData& scene, const InstanceRecord& instance,
                        PlaneMask crossed) const noexcept {
    const WorldBox box = place_box(scene.local_box(instance), instance);
    if (!box.trusted) return true;
    const glm::dvec3 centre = to_dvec3(box.centre) - origin;
    // The slack is the rounding of the box's own size, so twice covers its distance from the
    // centre.
    const double slack = 2.0 * box.slack + rounding_at(centre);
    const auto is_outside = [&](const Planes& sides) {
        for (PlaneMask rest = crossed; rest != 0; rest &= rest - 1) {
            const glm::dvec4& plane = sides[std::countr_zero(rest)];
            if (farthest_along(plane, centre, box.half_axes) < -slack) return true;
        }
        return false;
    };
    if (instance.margin_pixels > 0 ? is_outside(widened(instance.margin_pixels))
                                   : is_outside(planes)) {
        return false;
    }
    return min_pixels == 0 || instance.flags.keep_when_small ||
           projected_size(to_screen, centre, box.half_axes) + 2.0 * instance.margin_pixels >=
               min_pixels;
}

}  // namespace sightline
