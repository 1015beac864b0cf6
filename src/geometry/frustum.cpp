#include "sightline/frustum.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "geometry/planes.hpp"
#include "geometry/view_setup.hpp"

namespace sightline {
namespace {

/// `radius_along` gives how far the shape reaches from its centre along a unit direction.
template <typename Radius>
Containment classify_shape(std::span<const Plane> planes, double magnitude,
                           const glm::dvec3& centre, const Radius& radius_along) noexcept {
    const double size = radius_along({1, 0, 0}) + radius_along({0, 1, 0}) + radius_along({0, 0, 1});
    const double slack = host_rounding * (glm::length(centre) + size + magnitude);
    if (!std::isfinite(slack)) return Containment::crossing;

    Containment result = Containment::inside;
    for (const Plane& plane : planes) {
        const glm::dvec3 normal = to_dvec3(plane.normal);
        const double distance = glm::dot(normal, centre) + plane.offset;
        const double radius = radius_along(normal) + slack;
        if (distance < -radius) return Containment::outside;
        if (distance < radius) result = Containment::crossing;
    }
    return result;
}

}  // namespace

Result<Frustum> Frustum::from_matrix(const Matrix4& view_projection,
                                     const ClipConvention& clip) noexcept {
    return from_view({.projection = view_projection, .clip = clip});
}

Result<Frustum> Frustum::from_view(const View& view) noexcept {
    const Result<ViewSetup> setup = set_up_view(with_any_viewport(view));
    if (!setup) return setup.error();
    Frustum frustum;
    frustum.plane_count_ = setup->plane_count;
    frustum.magnitude_ = setup->magnitude;
    for (std::uint32_t index = 0; index < setup->plane_count; ++index) {
        const glm::dvec4& plane = setup->planes[index];
        frustum.planes_[index] = {{plane.x, plane.y, plane.z}, plane.w};
    }
    return frustum;
}

Containment Frustum::classify(const Box& box) const noexcept {
    return classify(to_oriented(box));
}

Containment Frustum::classify(const OrientedBox& box) const noexcept {
    return classify_shape(
        planes(), magnitude_, to_dvec3(box.centre),
        [&](const glm::dvec3& direction) { return projected_radius(direction, box.half_axes); });
}

Containment Frustum::classify(const Sphere& sphere) const noexcept {
    return classify_shape(planes(), magnitude_, to_dvec3(sphere.centre),
                          [&](const glm::dvec3&) { return double{std::abs(sphere.radius)}; });
}

}  // namespace sightline
