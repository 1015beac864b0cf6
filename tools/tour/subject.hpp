#pragma once

#include "loader/measure.hpp"

namespace sightline::tools {

/// What a person means by "the model".
struct Subject {
    WorldBounds bounds;
    DVec3 heart{};  ///< A point of a surface, in the thick of it.
};

/// Leaves out what would shrink the rest to a speck: markers and other parts that lie far from it,
/// and a ground or a sky that dwarfs it. Most models have neither, and keep `whole`, their tight
/// box. It reads a bounded sample of the primitives, and assumes no unit of length.
Subject find_subject(const Model& model, const WorldBounds& whole);

}  // namespace sightline::tools
