#include "queries/proxy_maker.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "cpu/occlusion/screen_space.hpp"
#include "geometry/planes.hpp"

namespace sightline::queries {
namespace {

double sum_of(const glm::dvec3& values) noexcept {
    return values.x + values.y + values.z;
}

/// How far a plane's value changes along each of the box's axes.
glm::dvec3 slopes_of(const glm::dvec4& plane, const Cuboid& box) noexcept {
    return glm::abs(glm::dvec3(plane) * box.axes);
}

}  // namespace

Cuboid cuboid_around(const WorldBox& box, const DVec3& view_origin) noexcept {
    Cuboid cuboid{.centre = to_dvec3(box.centre) - to_dvec3(view_origin)};
    // The world's axes, far shorter than any of the box's, stand in for those that it lacks.
    std::array<glm::dvec3, 6> sides{};
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        sides[axis] = to_dvec3(box.half_axes[axis]);
        longest = std::max(longest, sum_of(glm::abs(sides[axis])));
    }
    for (int axis = 0; axis < 3; ++axis) sides[3 + axis][axis] = longest > 0 ? longest * 1e-6 : 1;

    const auto squared = [](const glm::dvec3& side) { return glm::dot(side, side); };
    cuboid.axes[0] = glm::normalize(std::ranges::max(sides, {}, squared));
    for (glm::dvec3& side : sides) side -= cuboid.axes[0] * glm::dot(side, cuboid.axes[0]);
    cuboid.axes[1] = glm::normalize(std::ranges::max(sides, {}, squared));
    cuboid.axes[2] = glm::cross(cuboid.axes[0], cuboid.axes[1]);
    for (int axis = 0; axis < 3; ++axis) {
        cuboid.half[axis] = projected_radius(cuboid.axes[axis], box.half_axes) + 2.0 * box.slack;
    }
    return cuboid;
}

ProxyMaker::ProxyMaker(const View& view, const ViewSetup& setup,
                       const TargetPrecision& precision) noexcept
    : to_clip_(glm::dmat4(glm::make_mat4(view.projection.data())) *
               glm::dmat4(glm::make_mat4(view.view.data()))),
      w_(glm::row(setup.to_screen, 3)),
      nearness_(glm::row(setup.to_screen, 2)),
      pixel_steps_{glm::inverse(setup.to_screen)[0], glm::inverse(setup.to_screen)[1]},
      eye_(setup.eye),
      magnitude_(setup.magnitude),
      depth_tolerance_(view.depth_tolerance),
      z_per_nearness_((setup.target.reversed_depth ? 1 : -1) *
                      (setup.target.depth_range == DepthRange::zero_to_one ? 1 : 2)),
      drawn_nearness_(setup.target.surely_drawn_nearness()) {
    const ScreenSpace screen(
        view, setup,
        {.depth_bits = precision.depth_bits, .subpixel_bits = precision.subpixel_bits});
    // Once for what the host draws, and once for the proxy.
    reach_pixels_ = 2.0 * screen.reach_pixels;
    depth_step_ = screen.depth_step;
}

glm::dvec3 ProxyMaker::grown(const Cuboid& box, float margin_pixels) const noexcept {
    const double distance = sum_of(glm::abs(box.centre)) + sum_of(box.half) + magnitude_;
    const glm::dvec3 half = box.half + (2 * host_rounding * distance + depth_tolerance_);
    const double farthest_w = signed_distance(w_, box.centre) + glm::dot(slopes_of(w_, box), half);
    const double steps = (reach_pixels_ + margin_pixels) * std::max(farthest_w, 0.0);

    // A step s takes the point p to (p + s.xyz) / (1 + s.w). Only an oblique view has an s.w.
    glm::dvec3 moved(0);
    double bent = 0;
    for (const glm::dvec4& step : pixel_steps_) {
        moved +=
            glm::abs((glm::dvec3(step) - box.centre * step.w) * box.axes) + half * std::abs(step.w);
        bent += std::abs(step.w) * steps;
    }
    return bent < 0.5 ? half + moved * (steps / (1 - bent)) : glm::dvec3(Extent::infinity);
}

bool ProxyMaker::make(const Cuboid& box, float margin_pixels, ProxyBox& proxy) const noexcept {
    const glm::dvec3 half = grown(box, margin_pixels);
    const auto least = [&](const glm::dvec4& plane) {
        return signed_distance(plane, box.centre) - glm::dot(slopes_of(plane, box), half);
    };
    const double least_w = least(w_);
    if (!(least_w > 0)) return false;
    const double nearest = std::clamp(-least(-nearness_) / least_w, 0.0, 1.0);
    const double lift = depth_step_ + nearest * ScreenSpace::depth_rounding;
    if (!(least(w_ * (drawn_nearness_ - lift - host_rounding) - nearness_) > 0)) return false;

    const glm::dvec3 toward_eye = (glm::dvec3(eye_) - box.centre * eye_.w) * box.axes;
    glm::dvec4 corner = to_clip_ * glm::dvec4(box.centre, 1);
    std::array<glm::dvec4, 3> edges;
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec4 side =
            to_clip_ * glm::dvec4(box.axes[axis] * std::copysign(half[axis], toward_eye[axis]), 0);
        corner += side;
        edges[axis] = side * -2.0;
    }

    double magnitudes = 0;
    const auto write = [&](std::size_t index, const glm::dvec4& point) {
        proxy.corners[index] = {static_cast<float>(point.x), static_cast<float>(point.y),
                                static_cast<float>(point.z + point.w * lift * z_per_nearness_),
                                static_cast<float>(point.w)};
        magnitudes += sum_of(glm::abs(glm::dvec3(point))) + point.w;
    };
    write(0, corner);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        write(1 + 2 * axis, corner + edges[axis]);
        write(2 + 2 * axis, corner + edges[axis] + edges[(axis + 1) % 3]);
    }
    // Beyond this a clipper's products can overflow.
    constexpr double largest_coordinates = 1e18;
    return magnitudes < largest_coordinates;
}

}  // namespace sightline::queries
