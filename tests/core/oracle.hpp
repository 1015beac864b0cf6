#pragma once

#include <array>
#include <cstdint>

#include "sightline/instance.hpp"
#include "sightline/view.hpp"

// Plain double-precision geometry that shares no code with the library. It works on corners in clip
// space, where the library works on planes and radii.

namespace sightline::test {

using Corners = std::array<DVec3, 8>;

/// In the world.
Corners corners_of(const OrientedBox& box, const Transform& transform);

bool is_in_view(const DVec3& point, const View& view);
bool is_lit(const DVec3& point, const ConeVolume& cone);

enum class Verdict : std::uint8_t { keep, drop, either };

/// `either` within `tolerance` of the boundary. `box` is the instance's, in its mesh's space.
Verdict judge(const InstanceDesc& instance, const OrientedBox& box, const View& view,
              double tolerance);

}  // namespace sightline::test
