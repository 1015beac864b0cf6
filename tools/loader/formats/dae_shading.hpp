#pragma once

#include <cstdint>
#include <optional>

#include "loader/formats/dae_document.hpp"
#include "loader/formats/model_builder.hpp"

namespace sightline::tools::formats::dae {

/// Adds the material of an `<effect>`, and returns its index.
std::uint32_t read_effect(Element effect, ModelBuilder& builder);

/// None for an ambient `<light>`.
std::optional<ModelLight> read_light(Element light);

}  // namespace sightline::tools::formats::dae
