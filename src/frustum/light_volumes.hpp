#pragma once

#include <cstdint>

#include "frustum/traversal.hpp"
#include "sightline/geometry.hpp"
#include "sightline/result.hpp"

namespace sightline {

/// The children of a node whose boxes the light may touch.
LaneMask children_in_reach(const LightReach& light, const Node& node) noexcept;

/// Those of `lanes` whose instances it may touch, in a leaf that has boxes.
LaneMask lanes_in_reach(const SceneData& scene, const LightReach& light, std::uint32_t leaf,
                        LaneMask lanes) noexcept;

/// Appends the instances in `layers` whose bounds may reach into the volume, in the order of the
/// hierarchy. Fails, naming the field, for a volume that is not valid.
Result<void> cull_volume(const SceneData& scene, const SphereVolume& volume, std::uint32_t layers,
                         IdList& list) noexcept;
Result<void> cull_volume(const SceneData& scene, const ConeVolume& volume, std::uint32_t layers,
                         IdList& list) noexcept;

}  // namespace sightline
