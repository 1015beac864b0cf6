#pragma once

#include <cstdint>

#include "cpu/frustum/traversal.hpp"
#include "sightline/geometry.hpp"
#include "sightline/result.hpp"

namespace sightline {

/// Appends the instances in `layers` whose bounds may reach into the volume, in the order of the
/// hierarchy. Fails, naming the field, for a volume that is not valid.
Result<void> cull_volume(const SceneData& scene, const SphereVolume& volume, std::uint32_t layers,
                         IdList& list) noexcept;
Result<void> cull_volume(const SceneData& scene, const ConeVolume& volume, std::uint32_t layers,
                         IdList& list) noexcept;

}  // namespace sightline
