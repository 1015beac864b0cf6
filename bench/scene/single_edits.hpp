#pragma once

#include <functional>

#include "sightline/scene.hpp"
#include "sightline/view.hpp"

namespace sightline::bench {

/// Culls one frame, and returns the host's time in microseconds.
using TimedCull = std::function<double(const View& view)>;
using MakeCuller = std::function<TimedCull(const Scene& scene)>;

/// Prints what a frame with one edit costs among 4,000 meshes and among 400,000.
void measure_single_edits(const MakeCuller& make_culler);

}  // namespace sightline::bench
