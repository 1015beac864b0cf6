#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "scene/scene_data.hpp"

namespace sightline {

/// Throws an Error that names the first bad light, whose ids start at `first_id`.
void check_lights(std::span<const Light> lights, std::uint32_t first_id);

/// None if any light may have changed, or their number.
std::optional<std::span<const LightEdit>> light_edits_since(const LightTable& table,
                                                            std::uint64_t revision) noexcept;

}  // namespace sightline
