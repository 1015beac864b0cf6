#pragma once

#include <cstdint>
#include <vector>

#include "tour/voxels.hpp"

namespace sightline::tools {

/// What is above the walker. Streets, courtyards and models without their roof are under the sky.
enum class Cover : std::uint8_t { ceiling, sky };

struct IndoorWalk {
    std::vector<Pose> poses;  ///< Empty if there is no room to walk in.
    int headroom = 0;         ///< From floor to ceiling, or to the top of the walls, in cells.
    std::int64_t space = 0;   ///< Compares the storeys of one grid.
};

/// A walk through the largest connected part of the roomiest storey, through no surface. It starts
/// with a long view toward the rest of the building.
IndoorWalk walk_indoors(const Voxels& voxels, Cover cover, int frames);

}  // namespace sightline::tools
