#pragma once

#include <array>
#include <cstddef>
#include <functional>

#include "sightline/queries.hpp"

namespace sightline::test {

struct ClipVertex {
    std::array<float, 4> position{};
    double clip_distance = 1;  ///< Cut away where it is negative.
};

/// Takes a sample's index, and its nearness after rounding to the depth buffer's format.
using SampleVisitor = std::function<void(std::size_t, double)>;

struct RasterState {
    bool clamp_depth = false;
    int culled_winding = 0;  ///< The sign of the area in clip space of what is discarded.
};

/// Clips, snaps and rounds as a GPU does, with none of the library's code. The view has 1 or 4
/// samples.
void rasterise(const std::array<ClipVertex, 3>& triangle, const View& view,
               const TargetPrecision& precision, const RasterState& state,
               const SampleVisitor& visit);

}  // namespace sightline::test
