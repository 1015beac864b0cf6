#include "cpu/questions.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "cpu/occlusion/box_tester.hpp"
#include "geometry/conversions.hpp"

namespace sightline {
namespace {

/// The points within `radius` of a box, which covers both kinds of shape.
struct RoundedBox {
    glm::dvec3 centre;
    glm::dvec3 half;
    double radius;
};

RoundedBox to_rounded_box(const Box& box) {
    const glm::dvec3 min = glm::make_vec3(box.min.data());
    const glm::dvec3 max = glm::make_vec3(box.max.data());
    return {(min + max) * 0.5, glm::abs(max - min) * 0.5, 0};
}

RoundedBox to_rounded_box(const Sphere& sphere) {
    return {glm::make_vec3(sphere.centre.data()), glm::dvec3(0), std::abs(sphere.radius)};
}

bool in_frustum(const ViewFrustum& frustum, const RoundedBox& shape) {
    const double reach =
        shape.radius + frustum.rounding_at(glm::abs(shape.centre) + shape.half + shape.radius);
    const ViewFrustum::Planes& planes = frustum.planes;
    bool inside = true;
    for_each_lane(frustum.all_planes, [&](std::uint32_t index) {
        const glm::dvec3 normal(planes[index]);
        const double distance = glm::dot(normal, shape.centre) + planes[index].w;
        // Written so that a NaN stays inside.
        inside &= !(distance + glm::dot(glm::abs(normal), shape.half) + reach < 0);
    });
    if (!inside || !frustum.casters.reach) return inside;
    const glm::dvec3 centre = frustum.origin + shape.centre;
    const Vec3 half = to_floats(shape.half);
    return !std::isfinite(reach) ||
           frustum.casters.reach->may_touch({centre.x, centre.y, centre.z},
                                            {{{half[0], 0, 0}, {0, half[1], 0}, {0, 0, half[2]}}},
                                            reach);
}

template <typename Shape>
void test_in_groups(const ViewCuller& view, std::span<const Shape> shapes,
                    std::span<std::uint8_t> answers) {
    const bool sees_any = view.frustum().layers != 0;
    BoxLanes<leaf_size> boxes{};
    for (std::size_t first = 0; first < shapes.size(); first += leaf_size) {
        const std::size_t count = std::min<std::size_t>(leaf_size, shapes.size() - first);
        LaneMask shown = 0;
        for (std::size_t lane = 0; lane < count; ++lane) {
            const RoundedBox shape = to_rounded_box(shapes[first + lane]);
            shown |= LaneMask{sees_any && in_frustum(view.frustum(), shape)} << lane;
            for (int axis = 0; axis < 3; ++axis) {
                boxes.centre[axis][lane] = static_cast<float>(shape.centre[axis]);
                boxes.half[axis][lane] = static_cast<float>(shape.half[axis] + shape.radius);
            }
        }
        if (view.depth() != nullptr) {
            shown = BoxTester(view.screen(), *view.depth()).test_boxes(boxes, shown);
        }
        for (std::size_t lane = 0; lane < count; ++lane) answers[first + lane] = shown >> lane & 1;
    }
}

}  // namespace

void test_shapes(const ViewCuller& view, std::span<const Box> boxes,
                 std::span<std::uint8_t> answers) noexcept {
    test_in_groups(view, boxes, answers);
}

void test_shapes(const ViewCuller& view, std::span<const Sphere> spheres,
                 std::span<std::uint8_t> answers) noexcept {
    test_in_groups(view, spheres, answers);
}

void copy_depth(const ViewCuller& view, std::span<float> depths) noexcept {
    const DepthBuffer* buffer = view.depth();
    const TargetFacts& target = view.target();
    const glm::dvec2 line = target.depth_to_nearness(DepthRange::zero_to_one);
    // One step makes up for a subtraction that rounded toward the eye.
    const double step = target.reversed_depth ? 0 : 0x1p-24;
    const ScreenSpace& screen = view.screen();
    for (int y = 0; y < screen.height; ++y) {
        const std::span<float> row =
            depths.subspan(static_cast<std::size_t>(y) * screen.width, screen.width);
        if (buffer != nullptr) buffer->read_row(y, row);
        for (float& depth : row) {
            const double nearness = buffer != nullptr && depth > 0 ? depth + screen.horizon : 0;
            depth = static_cast<float>(std::clamp((nearness - line.y) / line.x + step, 0.0, 1.0));
        }
    }
}

}  // namespace sightline
