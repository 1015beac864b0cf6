#include "geometry/jump_detector.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "geometry/conversions.hpp"

namespace sightline {

bool JumpDetector::has_jumped(const View& view, const ViewSetup& setup) {
    // The middle of the near plane, and the way into the view from there.
    const glm::dmat4 to_world = glm::inverse(setup.to_screen);
    const auto middle_at = [&](double nearness) {
        const glm::dvec4 point = to_world * glm::dvec4(view.viewport.width * 0.5,
                                                       view.viewport.height * 0.5, nearness, 1);
        return glm::dvec3(point) / point.w;
    };
    const glm::dvec3 direction = glm::normalize(middle_at(0.5) - middle_at(1));
    const glm::dvec3 position = middle_at(1) + to_dvec3(view.origin);

    constexpr double cosine_of_a_jump = 0.94;  // 20 degrees.
    constexpr double steps_in_a_jump = 6;
    const double step = glm::distance(position, position_);
    const bool turned = glm::dot(direction, direction_) < cosine_of_a_jump;
    const bool jumped = turned || step > step_ * steps_in_a_jump;
    position_ = position;
    direction_ = direction;
    // One jump says nothing of the speed after it, but a second in a row is a new pace.
    const bool is_pace = !jumped || (jumped_ && !turned);
    if (is_pace) step_ = std::max(step, step_ * 0.9);
    jumped_ = jumped;
    return jumped;
}

}  // namespace sightline
