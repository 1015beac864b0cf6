#pragma once

#include "geometry/view_setup.hpp"
#include "gpu/plan/plan.hpp"
#include "gpu/tables/shaders/view_layout.h"

// A View, as the shaders take it.
namespace sightline::gpu {

/// For boxes relative to a point that is `shift` from the origin that `to_screen` was made for.
Lens lens_of(const glm::dmat4& to_screen, const glm::dvec3& shift = glm::dvec3(0));

struct PackedView {
    ViewConstants constants;
    Casters casters;
    std::array<ViewPlane, max_view_planes> planes;
};

/// All but the flags and fields that depend on other frames and views.
PackedView pack_view(const View& view, const ViewSetup& setup);

DepthConstants depth_constants(const View& view, const ViewSetup& setup, const DepthSource& source,
                               uint first_cell);

}  // namespace sightline::gpu
