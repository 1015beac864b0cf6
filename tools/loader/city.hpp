#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "loader/model.hpp"

namespace sightline::tools {

inline constexpr std::uint32_t default_city_blocks = 8;

/// A square city in metres, centred on the origin with +Y up. It is the same on every run. Of its
/// lamps, shop lights and headlights at most `lights` are on, spread evenly: by default 1,500 for
/// every 64 blocks.
Model generate_city(std::uint32_t blocks_per_side = default_city_blocks,
                    std::optional<std::uint32_t> lights = std::nullopt);

/// A walk along that city's streets, round a corner.
std::vector<Pose> city_tour(std::uint32_t blocks_per_side = default_city_blocks);

}  // namespace sightline::tools
