#pragma once

#include <cstdint>
#include <span>

#include "sightline/geometry.hpp"
#include "sightline/result.hpp"

// Bounding volumes for a set of points, in the optional target `sightline::fitting`.
//
//     OrientedBox box = *fit_oriented_box({positions});
//     scene.add_mesh({.bounds = box, .triangles = {positions, indices}});
//
// Each volume holds every point, also after rounding to floats. Flat, collinear and repeated
// points work, and so does a single one. They fail for no points, or for one that is not finite.
// Any number of threads may fit at once.

namespace sightline {

struct Points {
    std::span<const float> positions{};  ///< x, y and z at the start of each vertex.
    std::uint32_t stride = 3;            ///< Floats from one vertex to the next.
};

/// How the axes of an oriented box are found, from the fastest to the tightest.
enum class BoxFit : std::uint8_t {
    covariance,            ///< Of all the points. Dense detail pulls the axes toward itself.
    hull_covariance,       ///< Of the convex hull's vertices.
    hull_area_covariance,  ///< Of the hull's surface, however it is tessellated.
    minimum,  ///< A search for the least surface area. No worse than the others, or an aligned box.
};

struct FitDesc {
    BoxFit fit = BoxFit::minimum;
    /// For `minimum`, from 1 to 1,024: it tries about twice this many directions.
    std::uint32_t quality = 16;
};

Result<Box> fit_box(const Points& points) noexcept;

/// The smallest sphere.
Result<Sphere> fit_sphere(const Points& points) noexcept;

/// Its axes are perpendicular.
Result<OrientedBox> fit_oriented_box(const Points& points, const FitDesc& desc = {}) noexcept;

}  // namespace sightline
