#pragma once

#include "scene/scene_data.hpp"

namespace sightline {

/// Brings the hierarchy in line with the edited instances, and logs what that touches. New movers
/// only leave it. Returns false, part of the way through, if so many need a new leaf that a fresh
/// build is cheaper.
bool update_hierarchy(SceneData& scene);

}  // namespace sightline
