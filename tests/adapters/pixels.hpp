#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "loader/model.hpp"

namespace sightline::tests {

using Pixels = std::vector<std::array<std::uint8_t, 4>>;

inline std::size_t count_differences(const Pixels& a, const Pixels& b) {
    std::size_t count = std::max(a.size(), b.size());
    for (std::size_t at = 0; at < std::min(a.size(), b.size()); ++at)
        count -= a[at] == b[at] ? 1 : 0;
    return count;
}

inline bool has_red(const Pixels& pixels) {
    return std::ranges::any_of(pixels, [](const auto& pixel) { return pixel[0] > 30; });
}

/// Neighbours differ, so that a tie in depth which flips changes the picture.
inline std::array<float, 3> colour_of(std::uint32_t id) {
    const std::uint32_t hash = (id + 1) * 0x9E3779B9U;
    const auto channel = [&](int shift) { return static_cast<float>(hash >> shift & 255) / 255; };
    return {channel(8), channel(16), channel(24)};
}

/// Column-major.
inline std::array<double, 16> matrix_of(const Transform& transform) {
    std::array<double, 16> matrix{};
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            matrix[4 * column + row] = transform.basis[3 * column + row];
        }
        matrix[12 + row] = transform.position[row];
    }
    matrix[15] = 1;
    return matrix;
}

}  // namespace sightline::tests
