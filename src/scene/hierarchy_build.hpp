#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "scene/scene_data.hpp"

namespace sightline {

/// Builds the hierarchy afresh, and gives a new item to each instance but the movers.
void build_hierarchy(SceneData& scene);

using VisitGroup = std::function<void(std::span<const std::uint32_t> slots)>;

/// Parts those of some instances whose bounds are trusted into groups of neighbours, each of which
/// fits a leaf.
void group_neighbours(SceneData& scene, std::span<const std::uint32_t> slots,
                      const VisitGroup& visit);

}  // namespace sightline
