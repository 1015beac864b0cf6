#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sightline/geometry.hpp"
#include "sightline/limits.hpp"
#include "sightline/result.hpp"
#include "sightline/view.hpp"

namespace sightline {

enum class Containment : std::uint8_t {
    outside,   ///< Wholly beyond one plane, so it cannot be seen.
    crossing,  ///< Neither of the others. It may lie just off a corner, or not be finite.
    inside,
};

/// The planes of a view, for testing a few shapes without a Scene.
///
///     Frustum frustum = *Frustum::from_matrix(view_projection, {.reversed_depth = true});
///     if (frustum.classify(Sphere{{0, 0, -5}, 1}) != Containment::outside) draw();
///
/// Shapes are in the space that the matrices take: the world less the view's `origin`. The tests
/// allow for the rounding of a host that works in floats.
class Frustum {
public:
    /// Any invertible matrix works. Fails for one that is singular or not finite.
    static Result<Frustum> from_matrix(const Matrix4& view_projection,
                                       const ClipConvention& clip = {}) noexcept;

    /// Also follows the view's `clip_planes`, `near_plane` and `depth_tolerance`.
    static Result<Frustum> from_view(const View& view) noexcept;

    /// With unit normals that point inward: the four sides, the near and far planes where there are
    /// any, then the clip planes.
    [[nodiscard]] std::span<const Plane> planes() const noexcept {
        return {planes_.data(), plane_count_};
    }

    [[nodiscard]] Containment classify(const Box& box) const noexcept;
    [[nodiscard]] Containment classify(const OrientedBox& box) const noexcept;
    [[nodiscard]] Containment classify(const Sphere& sphere) const noexcept;

private:
    Frustum() = default;

    std::array<Plane, 6 + limits::clip_planes> planes_{};
    std::uint32_t plane_count_ = 0;
    double magnitude_ = 0;
};

}  // namespace sightline
