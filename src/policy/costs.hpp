#pragma once

#include "sightline/costs.hpp"

namespace sightline {

/// Throws an `Error` unless both costs are from 0 to a second.
void check_costs(const DrawCosts& costs);

/// What the host takes to draw this much.
inline double drawing_ns(const DrawCosts& costs, double instances, double triangles) noexcept {
    return instances * costs.draw_ns + triangles * costs.triangle_ns;
}

}  // namespace sightline
