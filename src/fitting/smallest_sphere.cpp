#include "fitting/smallest_sphere.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <glm/geometric.hpp>
#include <limits>

namespace sightline {
namespace {

/// A sphere, and the points on it that hold it in place.
struct Ball {
    std::array<glm::dvec3, 4> support{};
    std::size_t count = 0;
    glm::dvec3 centre{};
    double radius = std::numeric_limits<double>::infinity();
};

/// Of the smallest sphere through all the points. Each moves the centre at right angles to those
/// before it, which keeps it equally far from them. A point that adds no dimension is skipped.
glm::dvec3 circumcentre(PointSpan points) noexcept {
    glm::dvec3 centre(0);
    std::array<glm::dvec3, 3> basis{};
    for (std::size_t index = 1; index < points.size(); ++index) {
        const glm::dvec3 offset = points[index] - points[0];
        glm::dvec3 fresh = offset;
        for (const glm::dvec3& unit : basis) fresh -= unit * glm::dot(unit, fresh);
        const double length = glm::length(fresh);
        if (length <= glm::length(offset) * 1e-12) continue;
        basis[index - 1] = fresh / length;
        centre += basis[index - 1] * (glm::dot(offset, offset * 0.5 - centre) / length);
    }
    return points[0] + centre;
}

/// The smallest ball around the old support and a point outside it. That point must lie on it.
Ball grow(const Ball& old, const glm::dvec3& outsider) noexcept {
    Ball best;
    for (unsigned subset = 0; subset < 1U << old.count; ++subset) {
        if (std::popcount(subset) > 3) continue;
        Ball ball{.support = {outsider}, .count = 1};
        for (std::size_t index = 0; index < old.count; ++index) {
            if ((subset >> index & 1) != 0) ball.support[ball.count++] = old.support[index];
        }
        ball.centre = circumcentre(std::span(ball.support).first(ball.count));
        const glm::dvec3& farthest =
            farthest_from(std::span(old.support).first(old.count), ball.centre);
        ball.radius =
            std::max(glm::distance(ball.centre, outsider), glm::distance(ball.centre, farthest));
        if (ball.radius < best.radius) best = ball;
    }
    return best;
}

}  // namespace

const glm::dvec3& farthest_from(PointSpan points, const glm::dvec3& centre) noexcept {
    return *std::ranges::max_element(points, {}, [&](const glm::dvec3& point) {
        return glm::dot(point - centre, point - centre);
    });
}

glm::dvec3 centre_of_smallest_sphere(PointSpan points) noexcept {
    Ball ball{.support = {points[0]}, .count = 1, .centre = points[0], .radius = 0};
    // The radius rises at each step. The cap is for points that rounding keeps trading places.
    for (int step = 0; step < 100; ++step) {
        const glm::dvec3& farthest = farthest_from(points, ball.centre);
        if (glm::distance(farthest, ball.centre) <= ball.radius * (1 + 1e-9)) break;
        ball = grow(ball, farthest);
    }
    return ball.centre;
}

}  // namespace sightline
