#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/frame.hpp"
#include "renderer/stage.hpp"
#include "sightline/gpu.hpp"

namespace sightline::tools {

/// A range with no more commands is drawn faster without an indirect one.
inline constexpr std::uint32_t most_direct_draws = 2;

/// Orders the early and see-through lists as the GPU cullers do, so that they need few draws.
void sort_for_merging(const Stage& stage, DrawnLists& lists);

/// Draws that the host made from its own lists, in the layout of the GPU cullers' draws.
class DrawBatches {
public:
    /// Keeps the memory.
    void clear();

    /// Adds draws in the order of `listed`, and merges neighbours that share a mesh and a level.
    /// `ranges` is replaced by theirs.
    void append(const Stage& stage, std::span<const std::uint32_t> listed,
                const LevelChoices& levels, std::vector<BucketRange>& ranges);

    /// Likewise, in the order that the manual gives for the lists of the GPU cullers: by bucket,
    /// winding, mesh, cluster or level, and then as `listed`.
    void append_as_gpu_list(const Stage& stage, std::span<const std::uint32_t> listed,
                            const LevelChoices& levels, std::vector<BucketRange>& ranges);

    /// By bucket, winding, mesh and level, and otherwise in their order, in linear time. Valid
    /// until the next call.
    std::span<const std::uint32_t> grouped(const Stage& stage,
                                           std::span<const std::uint32_t> listed,
                                           const LevelChoices& levels);

    std::vector<DrawCommand> commands;
    std::vector<std::uint32_t> ids;
    /// `append` then merges nothing, and each command is drawn by a call of its own.
    bool one_draw_each = false;

private:
    void add_command(const Placement& placement, const DrawRange& part,
                     std::vector<BucketRange>& ranges);
    template <typename Key>
    void regroup(std::size_t key_count, Key key_of);

    std::vector<std::uint32_t> keys_;
    std::vector<std::uint32_t> used_keys_;
    std::vector<std::uint32_t> places_;  ///< By key. All 0 between calls.
    std::vector<std::uint32_t> grouped_;
    std::vector<std::uint32_t> regrouped_;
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
