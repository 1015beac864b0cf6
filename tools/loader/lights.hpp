#pragma once

#include <cstdint>

#include "loader/affine.hpp"
#include "loader/model.hpp"

namespace sightline::tools {

/// Refuses more than `limits::lights`.
void check_light_count(std::uint64_t count);

/// Moves and turns a light with its node. As in glTF, a scale changes neither range nor angles.
ModelLight placed(ModelLight light, const Affine& world);

}  // namespace sightline::tools
