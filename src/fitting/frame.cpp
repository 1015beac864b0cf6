#include "fitting/frame.hpp"

#include <glm/common.hpp>

namespace sightline {

FramedBox::FramedBox(PointSpan points, const glm::dmat3& frame) noexcept
    : axes(frame), low(points[0] * frame), high(low) {
    for (const glm::dvec3& point : points) {
        const glm::dvec3 along = point * frame;
        low = glm::min(low, along);
        high = glm::max(high, along);
    }
}

double FramedBox::area() const noexcept {
    const glm::dvec3 sides = size();
    return 2 * (sides.x * sides.y + sides.y * sides.z + sides.z * sides.x);
}

}  // namespace sightline
