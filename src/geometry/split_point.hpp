#pragma once

#include <bit>
#include <cstdint>
#include <glm/vec3.hpp>

namespace sightline {

/// A point in doubles, as a float and what that rounded away.
struct SplitPoint {
    glm::vec3 value;
    glm::vec3 residue;
};

template <typename Point>
SplitPoint split(const Point& point) noexcept {
    // Rounded by its bits: GCC 12's vectoriser drops a conversion to float and back.
    constexpr std::uint64_t float_step = std::uint64_t{1} << 29;
    SplitPoint result{};
    for (int axis = 0; axis < 3; ++axis) {
        const auto bits = std::bit_cast<std::uint64_t>(point[axis]);
        const auto rounded = std::bit_cast<double>((bits + float_step / 2) & ~(float_step - 1));
        result.value[axis] = static_cast<float>(rounded);
        result.residue[axis] = static_cast<float>(point[axis] - rounded);
    }
    return result;
}

}  // namespace sightline
