#pragma once

#include "scene/scene_data.hpp"

namespace sightline {

/// Builds the hierarchy afresh, and gives a new item to each instance but the movers.
void build_hierarchy(SceneData& scene);

}  // namespace sightline
