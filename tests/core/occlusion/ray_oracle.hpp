#pragma once

#include <vector>

#include "world.hpp"

namespace sightline::test {

/// What a host draws, found in doubles with none of the library's code.
struct TruePicture {
    Ids visible;  ///< Sorted.
    /// Row by row, the nearness (0 far, 1 near) of each pixel's farthest sample.
    std::vector<double> nearness;
};

/// Samples each pixel at its centre and at the four points `spread` pixels from it along both axes.
TruePicture trace(const World& world, const View& view, double spread);

}  // namespace sightline::test
