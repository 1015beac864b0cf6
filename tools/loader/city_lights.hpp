#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "loader/model.hpp"

namespace sightline::tools {

enum class Fixture : std::uint8_t { street_lamp, headlight, shop, shelter, lantern };

/// `forward` is level and of unit length. `serial` varies the colours.
ModelLight city_light(Fixture fixture, const DVec3& position, const DVec3& forward,
                      std::size_t serial);

/// Keeps at most `count`, and at most `limits::lights`, evenly spaced in their order.
void thin_out(std::vector<ModelLight>& lights, std::uint64_t count);

}  // namespace sightline::tools
