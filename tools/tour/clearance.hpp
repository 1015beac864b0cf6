#pragma once

#include <span>

#include "loader/model.hpp"

namespace sightline::tools {

/// The least distance from an eye to a primitive, or `enough` if none is nearer. Primitives within
/// `touching` of an eye do not count. It reads only the instances whose boxes are near an eye.
double clearance(const Model& model, std::span<const Pose> poses, double touching, double enough);

}  // namespace sightline::tools
