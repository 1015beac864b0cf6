#pragma once

#include <glm/mat3x3.hpp>

#include "loader/affine.hpp"
#include "loader/model.hpp"
#include "loader/space_overrides.hpp"

namespace sightline::tools {

/// What a file says about its stored coordinates.
struct FileSpace {
    glm::dmat3 axes{1};  ///< Turns them so that Y is up.
    double metres_per_unit = 1;
};

/// The shortest turn that takes `up` to +Y. For -Y it is the half turn about X.
glm::dmat3 axes_with_up(Axis up);

/// From stored coordinates to metres with Y up.
Affine to_world(const FileSpace& stated, const SpaceOverrides& overrides);

/// For a model that has been placed in the world as its file says.
void apply_overrides(Model& model, const FileSpace& stated, const SpaceOverrides& overrides);

}  // namespace sightline::tools
