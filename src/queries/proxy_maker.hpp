#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "geometry/view_setup.hpp"
#include "scene/scene_data.hpp"
#include "sightline/queries.hpp"

namespace sightline::queries {

/// A box with perpendicular axes, relative to the view's origin.
struct Cuboid {
    glm::dvec3 centre{};
    glm::dvec3 half{};
    glm::dmat3 axes{1};  ///< Of unit length.
};

/// Around an instance's box with its slack, which may be sheared, flat or a point.
Cuboid cuboid_around(const WorldBox& box, const DVec3& view_origin) noexcept;

/// Makes proxies that pass a sample whenever anything inside their box could.
///
/// A rasteriser moves the vertices of both, and rounds the depths of both. So the box grows until
/// it holds every point that is that far across the screen from a point inside it, at the same
/// depth, and is then brought nearer by what rounding can hide.
class ProxyMaker {
public:
    ProxyMaker(const View& view, const ViewSetup& setup, const TargetPrecision& precision) noexcept;

    /// False if the box meets the near plane or reaches the eye, where its faces prove nothing.
    bool make(const Cuboid& box, float margin_pixels, ProxyBox& proxy) const noexcept;

private:
    /// The half sides of the grown box. Infinite where a pixel has no finite size.
    [[nodiscard]] glm::dvec3 grown(const Cuboid& box, float margin_pixels) const noexcept;

    glm::dmat4 to_clip_;
    glm::dvec4 w_;
    glm::dvec4 nearness_;
    /// Added `w` times to a homogeneous point, each moves it one pixel, along x or y.
    std::array<glm::dvec4, 2> pixel_steps_;
    glm::dvec4 eye_;
    double magnitude_;
    double depth_tolerance_;
    double z_per_nearness_;
    double drawn_nearness_;
    double reach_pixels_ = 0;
    double depth_step_ = 0;
};

}  // namespace sightline::queries
