#pragma once

#include <vector>

#include "explain/judge.hpp"

namespace sightline {

/// The result's span points into `covers`.
Covering cast_rays_to_eye(const Judge& judge, const InstanceRecord& instance,
                          std::vector<Cover>& covers);

}  // namespace sightline
