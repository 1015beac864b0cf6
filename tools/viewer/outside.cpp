#include "viewer/outside.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace sightline::viewer {
namespace {

constexpr glm::dvec3 up{0, 1, 0};

/// The distance within which nearly all of the picture's surfaces lie.
double reach_of(const Sight& sight) {
    constexpr std::size_t stride = 61;
    const std::vector<float>& depths = sight.frame.depths;
    std::vector<float> samples;
    for (std::size_t pixel = 0; pixel < depths.size(); pixel += stride) {
        if (depths[pixel] > 0) samples.push_back(depths[pixel]);
    }
    if (samples.empty()) return 0;
    const auto far_sample = samples.begin() + std::ssize(samples) / 50;
    std::ranges::nth_element(samples, far_sample);
    return std::abs(Projector(sight.view).distance(*far_sample));
}

/// Whether surfaces above the eye fill the top row of the picture.
bool is_indoors(const Sight& sight) {
    const Projector projector(sight.view);
    for (int column = 0; column <= 16; ++column) {
        const glm::dvec2 place(column / 16.0, 0);
        const float depth = sight.depth_at(place);
        if (depth == 0 || projector.to_world(place, depth).y <= sight.view.origin[1]) return false;
    }
    return true;
}

bool is_within(const glm::dvec3& point, const tools::WorldBounds& box) {
    return glm::clamp(point, to_vector(box.min), to_vector(box.max)) == point;
}

/// Backs away from the points, against its direction of view, until they just fill the picture.
void fit(Camera& camera, const std::vector<glm::dvec3>& points, double aspect) {
    constexpr double filled = 0.92;
    const double slope = filled * std::tan(glm::radians(camera.fov_degrees) / 2);
    const glm::dvec3 forward = camera.forward();
    const glm::dvec3 origin = points.front();
    // On each of the picture's axes, the two planes that touch the points meet in a line.
    glm::dvec3 eye = origin;
    double depth = 0;
    for (const auto& [axis, spread] : {std::pair(camera.right(), slope * aspect),
                                       {glm::cross(camera.right(), forward), slope}}) {
        double low = 0;
        double high = 0;
        for (const glm::dvec3& point : points) {
            const double across = glm::dot(point - origin, axis);
            const double widening = spread * glm::dot(point - origin, forward);
            low = std::min(low, across + widening);
            high = std::max(high, across - widening);
        }
        eye += axis * (low + high) / 2.0;
        depth = std::max(depth, (high - low) / (2 * spread));
    }
    if (depth == 0) depth = 1;
    camera.eye = eye - forward * depth;
    camera.target =
        camera.eye + forward * glm::dot((points[1] + points.back()) / 2.0 - camera.eye, forward);
}

}  // namespace

Camera look_on(const Camera& culling, const Sight& sight, const tools::WorldBounds& subject,
               std::optional<double> ceiling, double aspect) {
    const glm::dvec3 right = culling.right();
    const glm::dvec3 ahead = glm::cross(up, right);
    glm::dvec3 low = to_vector(subject.min);
    glm::dvec3 high = to_vector(subject.max);
    // From behind, the two pictures face the same way. A model that is seen whole hides its own far
    // side, which shows only from beside it.
    glm::dvec3 toward = ahead - 1.5 * up - 0.15 * right;
    if (is_within(culling.eye, subject)) {
        const double radius = std::max(0.35 * reach_of(sight), 1.6 * (high.y - low.y));
        const glm::dvec3 centre = culling.eye + 0.6 * radius * ahead;
        low = glm::max(low, centre - radius);
        high = glm::min(high, centre + radius);
    } else {
        toward = 1.4 * ahead - 3.0 * up - right;
    }
    if (ceiling) high.y = std::clamp(*ceiling, low.y, high.y);

    // The corners of a box are mostly empty.
    const glm::dvec3 inset = (high - low) / 10.0;
    std::vector<glm::dvec3> points{culling.eye};
    for (int corner = 0; corner < 8; ++corner) {
        points.push_back(
            glm::mix(low + inset, high - inset, glm::bvec3(corner & 1, corner & 2, corner & 4)));
    }
    Camera camera{.target = toward, .fov_degrees = 40};
    fit(camera, points, aspect);
    return camera;
}

double cutaway_height(const Camera& culling, const tools::WorldBounds& subject) {
    return is_within(culling.eye, subject) ? culling.eye.y : ball_around(subject).centre.y;
}

bool suits_cutaway(const Camera& culling, const Sight& sight, const tools::WorldBounds& subject,
                   bool any_is_occluded) {
    return is_within(culling.eye, subject) ? is_indoors(sight) : any_is_occluded;
}

}  // namespace sightline::viewer
