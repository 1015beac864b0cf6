#pragma once

#include <glm/mat4x4.hpp>

#include "loader/formats/dae_document.hpp"
#include "loader/space.hpp"

namespace sightline::tools::formats::dae {

/// The unit and axes in an `<asset>`. Refuses an impossible unit, unless it is overridden.
FileSpace stated_space(Element asset, const SpaceOverrides& overrides);

/// Whether a node or a geometry has an `<asset>` with another unit or axis than the file's.
bool has_mixed_spaces(Element root);

/// The identity for an element that is no transform.
glm::dmat4 transform_in(Element element);

}  // namespace sightline::tools::formats::dae
