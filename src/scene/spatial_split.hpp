#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "sightline/scene.hpp"

namespace sightline {

/// Sizes in half octaves, from 1 to 126: as the top byte of a float, always a normal number.
inline std::uint32_t rank_of_size(float size) noexcept {
    constexpr int lowest = 2 * (127 - 24);
    const int half_octaves = static_cast<int>(std::bit_cast<std::uint32_t>(size) >> 22);
    return static_cast<std::uint32_t>(std::clamp(half_octaves - lowest, 1, 126));
}

/// Something to be grouped with its neighbours: its centre, and in a fourth float its size and an
/// index, packed so that larger things compare greater.
struct alignas(16) SplitKey {
    static constexpr std::uint32_t index_bits = 24;
    static constexpr int size_axis = 3;

    SplitKey() = default;
    SplitKey(const Vec3& centre, float size, std::uint32_t index) noexcept
        : values{centre[0], centre[1], centre[2],
                 std::bit_cast<float>(rank_of_size(size) << index_bits | index)} {}

    [[nodiscard]] std::uint32_t index() const noexcept {
        return std::bit_cast<std::uint32_t>(values[size_axis]) & ((1U << index_bits) - 1);
    }

    std::array<float, 4> values;
};

/// The least and greatest of each of the keys' values.
struct KeySpread {
    explicit KeySpread(std::span<const SplitKey> keys) noexcept;

    [[nodiscard]] float length(int axis) const noexcept { return max[axis] - min[axis]; }
    [[nodiscard]] int longest_axis() const noexcept;

    std::array<float, 4> min;
    std::array<float, 4> max;
};

/// Reorders more than `unit` keys into two parts, neither empty, and returns the size of the first.
/// Things that are large beside the spread of the centres are parted from the small ones; otherwise
/// the longest axis is cut. `median` makes the first part a multiple of `unit`.
std::size_t split_keys(std::span<SplitKey> keys, const KeySpread& spread, std::size_t unit,
                       SplitRule rule) noexcept;

/// Whether the keys lie in two groups with far more room between them than within either.
bool has_wide_gap(std::span<const SplitKey> keys, const KeySpread& spread) noexcept;

}  // namespace sightline
