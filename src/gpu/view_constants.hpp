#pragma once

#include "geometry/view_setup.hpp"
#include "gpu/plan/device_traits.hpp"
#include "gpu/shaders/layout.h"

// A View, as the shaders take it.
namespace sightline::gpu {

/// For boxes relative to a point that is `shift` from the origin that `to_screen` was made for.
Lens lens_of(const glm::dmat4& to_screen, const glm::dvec3& shift = glm::dvec3(0));

/// All but the flags and fields that depend on other frames and views.
ViewRow view_row(const View& view, const ViewSetup& setup);

DepthConstants depth_constants(const View& view, const ViewSetup& setup, const DepthSource& source,
                               uint first_cell);

}  // namespace sightline::gpu
