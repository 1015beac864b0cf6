#include "tour/clearance.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "tour/placed.hpp"

namespace sightline::tools {
namespace {

double distance_to_segment(const Point& point, const Point& from, const Point& to) {
    const Point way = to - from;
    const double square = glm::dot(way, way);
    const double share = square > 0 ? glm::dot(point - from, way) / square : 0;
    return glm::length(point - from - std::clamp(share, 0.0, 1.0) * way);
}

double distance_to(const Point& point, const Corners& corners) {
    const Point normal = normal_of(corners);
    bool is_over_face = true;
    double to_edges = std::numeric_limits<double>::infinity();
    for (std::size_t edge = 0; edge < 3; ++edge) {
        const Point& from = corners[edge];
        const Point& to = corners[(edge + 1) % 3];
        is_over_face &= glm::dot(glm::cross(to - from, point - from), normal) > 0;
        to_edges = std::min(to_edges, distance_to_segment(point, from, to));
    }
    return is_over_face ? std::abs(glm::dot(point - corners[0], glm::normalize(normal))) : to_edges;
}

/// Calls `visit` with each of the eyes, which ascend in x, that is within `reach` of the box.
template <typename Visit>
void for_each_near(std::span<const Point> eyes, const Extent& box, double reach,
                   const Visit& visit) {
    const Extent grown{box.min - reach, box.max + reach};
    auto eye =
        std::ranges::lower_bound(eyes, grown.min.x, {}, [](const Point& at) { return at.x; });
    for (; eye != eyes.end() && eye->x <= grown.max.x; ++eye) {
        if (grown.meets({*eye, *eye})) visit(*eye);
    }
}

}  // namespace

double clearance(const Model& model, std::span<const Pose> poses, double touching, double enough) {
    std::vector<Point> eyes(poses.size());
    std::ranges::transform(poses, eyes.begin(),
                           [](const Pose& pose) { return to_point(pose.eye); });
    std::ranges::sort(eyes, {}, [](const Point& eye) { return eye.x; });
    eyes.erase(std::unique(eyes.begin(), eyes.end()), eyes.end());

    double least = enough;
    std::vector<Point> near_eyes;
    for (const ModelInstance& instance : model.instances) {
        const Placed placed(model, instance);
        near_eyes.clear();
        for_each_near(eyes, placed.extent(), least,
                      [&](const Point& eye) { near_eyes.push_back(eye); });
        for (std::size_t index = 0; !near_eyes.empty() && index < placed.count(); ++index) {
            const Corners corners = placed.primitive(index);
            for_each_near(near_eyes, extent_of(corners), least, [&](const Point& eye) {
                const double distance = distance_to(eye, corners);
                if (distance > touching) least = std::min(least, distance);
            });
        }
    }
    return least;
}

}  // namespace sightline::tools
