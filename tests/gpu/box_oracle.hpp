#pragma once

#include <span>

#include "host.hpp"

namespace sightline::tests {

/// The indices of the unit cubes that some pixel's ray meets between the near plane and that
/// pixel's depth. The view is at the origin and unturned, as `camera(lens)` is.
Ids cubes_that_show(const View& view, const Depths& depths, std::span<const Transform> cubes);

}  // namespace sightline::tests
