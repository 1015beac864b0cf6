#include "core/oracle.hpp"

#include <algorithm>
#include <cmath>

namespace sightline::test {
namespace {

using DVec4 = std::array<double, 4>;

DVec4 times(const Matrix4& matrix, const DVec4& vector) {
    DVec4 product{};
    for (int element = 0; element < 16; ++element) {
        product[element % 4] += matrix[element] * vector[element / 4];
    }
    return product;
}

double dot(const DVec3& a, const DVec3& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A bit for each clip test that the point fails.
unsigned failed_tests(const DVec3& point, const View& view, double margin_pixels) {
    const auto [x, y, z, w] = times(
        view.projection, times(view.view, {point[0] - view.origin[0], point[1] - view.origin[1],
                                           point[2] - view.origin[2], 1}));
    const double half_width = w * (1 + 2 * margin_pixels / view.viewport.width);
    const double half_height = w * (1 + 2 * margin_pixels / view.viewport.height);
    const bool below = z < (view.clip.depth_range == DepthRange::zero_to_one ? 0 : -w);
    const bool above = z > w;
    const bool reversed = view.clip.reversed_depth;
    unsigned failed = 0;
    for (const bool fails :
         {x<-half_width, x> half_width, y<-half_height, y> half_height,
          view.near_plane && (reversed ? above : below), reversed ? below : above}) {
        failed = failed * 2 + (fails ? 1 : 0);
    }
    for (const Plane& plane : view.clip_planes) {
        failed = failed * 2 + (dot(plane.normal, point) + plane.offset < 0 ? 1 : 0);
    }
    return failed;
}

unsigned failed_by_all(const Corners& corners, const View& view, double margin_pixels) {
    unsigned failed = ~0U;
    for (const DVec3& corner : corners) failed &= failed_tests(corner, view, margin_pixels);
    return failed;
}

}  // namespace

Corners corners_of(const OrientedBox& box, const Transform& transform) {
    Corners corners;
    for (int corner = 0; corner < 8; ++corner) {
        corners[corner] = transform.position;
        for (int column = 0; column < 3; ++column) {
            double local = box.centre[column];
            for (int axis = 0; axis < 3; ++axis) {
                local += ((corner >> axis & 1) * 2.0 - 1) * box.half_axes[axis][column];
            }
            for (int row = 0; row < 3; ++row) {
                corners[corner][row] += transform.basis[column * 3 + row] * local;
            }
        }
    }
    return corners;
}

bool is_in_view(const DVec3& point, const View& view) {
    return failed_tests(point, view, 0) == 0;
}

bool is_lit(const DVec3& point, const ConeVolume& cone) {
    const DVec3 ray{point[0] - cone.apex[0], point[1] - cone.apex[1], point[2] - cone.apex[2]};
    const DVec3 direction{cone.direction[0], cone.direction[1], cone.direction[2]};
    const double distance = std::sqrt(dot(ray, ray));
    const double cosine = dot(ray, direction) / (distance * std::sqrt(dot(direction, direction)));
    return distance <= cone.range && std::acos(std::clamp(cosine, -1.0, 1.0)) <= cone.half_angle;
}

Verdict judge(const InstanceDesc& instance, const OrientedBox& box, const View& view,
              double tolerance) {
    if (instance.flags.hidden || (instance.layers & view.layers) == 0) return Verdict::drop;
    const Corners corners = corners_of(box, instance.transform);
    const bool finite = std::ranges::all_of(
        corners, [](const DVec3& corner) { return std::isfinite(dot(corner, corner)); });
    if (!finite || instance.flags.always_drawn || instance.flags.transform_on_gpu)
        return Verdict::keep;
    // The tests' views have their origin at the eye.
    const DistanceRange& range = instance.distances;
    const DVec3 anchor = corners_of({.centre = range.anchor}, instance.transform)[0];
    const double distance = std::hypot(anchor[0] - view.origin[0], anchor[1] - view.origin[1],
                                       anchor[2] - view.origin[2]);
    if (distance < range.from || distance >= range.to) return Verdict::drop;

    unsigned failed = failed_by_all(corners, view, instance.margin_pixels);
    if (failed == 0) return Verdict::keep;
    // It must be dropped if one test still fails when the box is shifted any way by the tolerance.
    for (int shift = 0; shift < 6; ++shift) {
        Corners shifted = corners;
        for (DVec3& corner : shifted) corner[shift / 2] += shift % 2 == 0 ? tolerance : -tolerance;
        failed &= failed_by_all(shifted, view, instance.margin_pixels);
    }
    return failed != 0 ? Verdict::drop : Verdict::either;
}

}  // namespace sightline::test
