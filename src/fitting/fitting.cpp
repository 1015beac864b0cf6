#include "sightline/fitting.hpp"

#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <vector>

#include "fitting/minimum_box.hpp"
#include "fitting/principal_axes.hpp"
#include "fitting/smallest_sphere.hpp"
#include "geometry/conversions.hpp"
#include "geometry/vertices.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

constexpr std::uint32_t highest_quality = 1024;
constexpr std::size_t most_points = 1U << 29;  // Qhull counts coordinates in an int.

std::vector<glm::dvec3> checked_points(const Points& input) {
    const std::size_t count = value_or_throw(count_vertices(input.positions, input.stride));
    if (count == 0) throw Error(ErrorCode::invalid_argument, "there are no points to fit");
    if (count > most_points) {
        throw make_error(ErrorCode::limit, "%zu points are past the limit of %zu", count,
                         most_points);
    }
    std::vector<glm::dvec3> points(count);
    for (std::size_t index = 0; index < count; ++index) {
        const float* position = &input.positions[index * input.stride];
        points[index] = {position[0], position[1], position[2]};
        if (!std::isfinite(points[index].x + points[index].y + points[index].z)) {
            throw make_error(ErrorCode::invalid_argument, "point %zu is not finite", index);
        }
    }
    return points;
}

glm::dmat3 find_axes(PointSpan points, const FitDesc& desc) {
    const glm::dmat3 principal = axes_of_points(points);
    if (desc.fit == BoxFit::covariance) return principal;
    const ConvexHull hull = convex_hull(points, {points, principal});
    if (desc.fit == BoxFit::hull_covariance) return axes_of_points(hull.vertices);
    if (desc.fit == BoxFit::hull_area_covariance) return axes_of_surface(hull);
    const std::array starts{principal, axes_of_points(hull.vertices), axes_of_surface(hull),
                            glm::dmat3(1)};
    return axes_of_minimum_box(hull, starts, desc.quality);
}

/// More than a shape of this size, this far from zero, can lose by being rounded to floats.
double rounding_of(const glm::dvec3& centre, double size) noexcept {
    return (glm::length(centre) + size) * std::numeric_limits<float>::epsilon();
}

}  // namespace

Result<Box> fit_box(const Points& points) noexcept {
    return guarded([&]() -> Result<Box> {
        const FramedBox box(checked_points(points), glm::dmat3(1));
        return Box{to_floats(box.low), to_floats(box.high)};
    });
}

Result<Sphere> fit_sphere(const Points& points) noexcept {
    return guarded([&]() -> Result<Sphere> {
        const std::vector<glm::dvec3> checked = checked_points(points);
        const glm::dvec3 centre = centre_of_smallest_sphere(checked);
        const double radius = glm::distance(centre, farthest_from(checked, centre));
        return Sphere{to_floats(centre), static_cast<float>(radius + rounding_of(centre, radius))};
    });
}

Result<OrientedBox> fit_oriented_box(const Points& points, const FitDesc& desc) noexcept {
    return guarded([&]() -> Result<OrientedBox> {
        if (desc.fit > BoxFit::minimum) {
            return Error(ErrorCode::invalid_argument, "the fit is not a BoxFit");
        }
        if (desc.quality == 0 || desc.quality > highest_quality) {
            return make_error(ErrorCode::invalid_argument, "quality must be from 1 to %u",
                              highest_quality);
        }
        const std::vector<glm::dvec3> checked = checked_points(points);
        const FramedBox box(checked, find_axes(checked, desc));
        const glm::dvec3 half =
            box.size() * 0.5 + rounding_of(box.centre(), glm::length(box.size()));
        return OrientedBox{to_floats(box.centre()),
                           {to_floats(box.axes[0] * half.x), to_floats(box.axes[1] * half.y),
                            to_floats(box.axes[2] * half.z)}};
    });
}

}  // namespace sightline
