#pragma once

#include "scene/scene_data.hpp"

namespace sightline {

/// Builds the hierarchy afresh from the instance records, and gives each a new item.
void build_hierarchy(SceneData& scene);

}  // namespace sightline
