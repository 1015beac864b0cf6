#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "scene/scene_data.hpp"

namespace sightline {

/// Builds the hierarchy afresh, and gives a new item to each instance but the movers.
void build_hierarchy(SceneData& scene);

/// Reorders some slots so that neighbours come in runs that each fill a leaf, with the instances
/// whose bounds are not trusted last. `ends` gets where each run ends.
void group_neighbours(SceneData& scene, std::span<std::uint32_t> slots,
                      std::vector<std::uint32_t>& ends);

}  // namespace sightline
