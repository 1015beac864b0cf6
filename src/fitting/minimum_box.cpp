#include "fitting/minimum_box.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <numbers>

namespace sightline {
namespace {

glm::dmat3 frame_around(const glm::dvec3& axis) noexcept {
    const glm::dvec3 other = std::abs(axis.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    const glm::dvec3 second = glm::normalize(glm::cross(axis, other));
    return {axis, second, glm::cross(axis, second)};
}

/// The best box with one axis given. One of its sides lies along an edge of the outline, and
/// rotating calipers try them all.
FramedBox best_box_around(PointSpan points, const glm::dvec3& axis) {
    const FramedBox unturned(points, frame_around(axis));
    const std::vector<glm::dvec2> corners = outline(points, unturned.axes);
    const std::size_t count = corners.size();
    if (count < 2) return unturned;

    const auto corner = [&](std::size_t index) { return corners[index % count]; };
    glm::dvec2 best_along(1, 0);
    double least_area = std::numeric_limits<double>::infinity();
    std::array<std::size_t, 3> touching{};  // The corners farthest ahead, across and behind.
    for (std::size_t edge = 0; edge < count; ++edge) {
        const glm::dvec2 along = glm::normalize(corner(edge + 1) - corner(edge));
        const std::array<glm::dvec2, 3> directions{along, {-along.y, along.x}, -along};
        std::size_t index = edge + 1;
        for (std::size_t side = 0; side < touching.size(); ++side) {
            index = std::max(index, touching[side]);
            while (index < edge + count &&
                   glm::dot(corner(index + 1) - corner(index), directions[side]) > 0) {
                ++index;
            }
            touching[side] = index;
        }
        const double length = glm::dot(corner(touching[0]) - corner(touching[2]), along);
        const double width = glm::dot(corner(touching[1]) - corner(edge), directions[1]);
        const double area = length * width + unturned.size().x * (length + width);
        if (area < least_area) {
            least_area = area;
            best_along = along;
        }
    }
    const glm::dvec3 second = unturned.axes * glm::dvec3(0, best_along);
    return {points, {axis, second, glm::cross(axis, second)}};
}

/// Turns the box about each of its own axes, for as long as that shrinks it.
FramedBox refine(PointSpan points, FramedBox box) {
    for (int round = 0; round < 16; ++round) {
        const FramedBox before = box;
        for (int axis = 0; axis < 3; ++axis) {
            const FramedBox turned = best_box_around(points, glm::normalize(before.axes[axis]));
            if (turned.area() < box.area()) box = turned;
        }
        if (box.area() >= before.area() * 0.9999) break;
    }
    return box;
}

/// The normals of the largest faces, which man-made shapes favour, and then directions spread
/// evenly over a hemisphere.
std::vector<glm::dvec3> directions_to_try(const ConvexHull& hull, std::uint32_t quality) {
    std::vector<glm::dvec3> normals;
    for (const auto& [a, b, c] : hull.faces) normals.push_back(glm::cross(b - a, c - a));
    std::ranges::sort(normals, std::greater(),
                      [](const glm::dvec3& normal) { return glm::dot(normal, normal); });

    std::vector<glm::dvec3> directions;
    for (const glm::dvec3& normal : normals) {
        if (directions.size() == quality || glm::dot(normal, normal) == 0) break;
        const glm::dvec3 unit = glm::normalize(normal);
        const auto is_alike = [&](const glm::dvec3& other) {
            return std::abs(glm::dot(unit, other)) > 0.9999;
        };
        if (std::ranges::none_of(directions, is_alike)) directions.push_back(unit);
    }
    for (std::uint32_t index = 0; index < quality; ++index) {
        const double z = (index + 0.5) / quality;
        const double angle = 2 * std::numbers::pi * std::numbers::phi * index;
        const double radius = std::sqrt(1 - z * z);
        directions.emplace_back(radius * std::cos(angle), radius * std::sin(angle), z);
    }
    return directions;
}

}  // namespace

glm::dmat3 axes_of_minimum_box(const ConvexHull& hull, std::span<const glm::dmat3> starts,
                               std::uint32_t quality) {
    if (hull.faces.empty()) return starts[0];
    std::vector<FramedBox> boxes;
    for (const glm::dmat3& start : starts) boxes.emplace_back(hull.vertices, start);
    for (const glm::dvec3& direction : directions_to_try(hull, quality)) {
        boxes.push_back(best_box_around(hull.vertices, direction));
    }
    std::ranges::sort(boxes, {}, &FramedBox::area);
    const std::span<FramedBox> finalists = std::span(boxes).first(1 + quality / 8);
    for (FramedBox& box : finalists) box = refine(hull.vertices, box);
    return std::ranges::min(finalists, {}, &FramedBox::area).axes;
}

}  // namespace sightline
