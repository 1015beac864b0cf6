#pragma once

#include <array>
#include <cstdint>

#include "loader/model.hpp"

namespace sightline::tools {

/// Repeats the model toward +X, +Y and +Z, at 1.1 times its size. The original keeps its place and
/// its ids, and copies follow with X changing fastest. Point and spot lights are repeated too.
/// Throws `InputError`, and leaves the model as it was, if a count is 0 or the result would pass
/// `limits::instances` or `limits::lights`.
void tile(Model& model, std::array<std::uint32_t, 3> counts);

}  // namespace sightline::tools
