#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/frame.hpp"
#include "renderer/stage.hpp"
#include "sightline/gpu.hpp"

namespace sightline::tools {

/// Orders the early and see-through lists as the GPU cullers do, so that they need few draws.
void sort_for_merging(const Stage& stage, DrawnLists& lists);

/// Draws that the host made from its own lists, in the layout of the GPU cullers' draws.
struct DrawBatches {
    /// Keeps the order of the lists, and merges neighbours that share a mesh and a level.
    DrawBatches(const Stage& stage, const DrawnLists& lists);

    std::vector<DrawCommand> commands;
    std::vector<std::uint32_t> ids;
    std::vector<BucketRange> opaque;
    std::vector<BucketRange> see_through;
};

/// Reads the buffers of a GPU culler.
struct CulledDraws {
    std::span<const DrawCommand> commands;
    std::span<const std::uint32_t> counts;
    std::span<const std::uint32_t> ids;

    /// Adds the ids and levels that the ranges draw, and returns their number of triangles.
    std::uint64_t read(std::span<const BucketRange> ranges, std::vector<std::uint32_t>& drawn,
                       LevelChoices& levels) const;
};

}  // namespace sightline::tools
