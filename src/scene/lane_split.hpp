#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include "scene/extents.hpp"

namespace sightline {

/// A full node's or leaf's lanes in two parts.
template <std::uint32_t lanes>
struct LaneSplit {
    std::array<std::uint8_t, lanes> order{};
    std::uint32_t first_count = 0;
};

/// Tries every cut along each axis, and by size, for the least girth weighted by count. Each part
/// gets at least three eighths of the lanes.
template <std::uint32_t lanes>
LaneSplit<lanes> split_lanes(const BoxLanes<lanes>& boxes) noexcept {
    constexpr std::uint32_t fewest = lanes * 3 / 8;
    std::array<Extent, lanes> extents;
    std::array<float, lanes> sizes;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        extents[lane] = extent_of_lanes(boxes, {}, lane, 1);
        sizes[lane] = static_cast<float>(girth(extents[lane]));
    }

    LaneSplit<lanes> best;
    double best_cost = Extent::infinity;
    for (int axis = 0; axis < 4; ++axis) {
        const std::array<float, lanes>& values = axis < 3 ? boxes.centre[axis] : sizes;
        std::array<std::uint8_t, lanes> order;
        std::iota(order.begin(), order.end(), std::uint8_t{0});
        std::ranges::sort(order, {}, [&](std::uint8_t lane) { return values[lane]; });

        std::array<double, lanes> cost_from;
        Extent after;
        for (std::uint32_t cut = lanes - 1; cut >= fewest; --cut) {
            include(after, extents[order[cut]]);
            cost_from[cut] = girth(after) * (lanes - cut);
        }
        Extent before;
        for (std::uint32_t cut = 1; cut <= lanes - fewest; ++cut) {
            include(before, extents[order[cut - 1]]);
            if (cut < fewest) continue;
            const double cost = girth(before) * cut + cost_from[cut];
            if (cost < best_cost) {
                best_cost = cost;
                best = {order, cut};
            }
        }
    }
    return best;
}

}  // namespace sightline
