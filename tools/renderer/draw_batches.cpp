#include "renderer/draw_batches.hpp"

#include <algorithm>
#include <tuple>

#include "renderer/errors.hpp"

namespace sightline::tools {
namespace {

std::vector<BucketRange> append_draws(DrawBatches& batches, const Stage& stage,
                                      std::span<const std::uint32_t> ids,
                                      const LevelChoices& levels) {
    std::vector<BucketRange> ranges;
    for (const std::uint32_t id : ids) {
        const Placement& placement = stage.placements()[id];
        const auto bucket = static_cast<std::uint32_t>(placement.bucket);
        if (ranges.empty() || ranges.back().bucket != bucket ||
            ranges.back().mirrored != placement.mirrored) {
            ranges.push_back(
                {.bucket = bucket,
                 .mirrored = placement.mirrored,
                 .first_command = static_cast<std::uint32_t>(batches.commands.size())});
        }
        const DrawRange range = stage.range(id, level_of(levels, id));
        if (ranges.back().max_commands == 0 || batches.commands.back().first != range.first ||
            batches.commands.back().count != range.count) {
            const auto first_id = static_cast<std::uint32_t>(batches.ids.size());
            batches.commands.push_back(
                {.count = range.count,
                 .first = range.first,
                 .offsets = {static_cast<std::uint32_t>(range.vertex_offset), first_id},
                 .first_id = first_id});
            ++ranges.back().max_commands;
        }
        ++batches.commands.back().instance_count;
        batches.ids.push_back(id);
    }
    return ranges;
}

template <typename Element>
std::span<const Element> checked_part(std::span<const Element> all, std::size_t first,
                                      std::size_t count) {
    if (first + count > all.size()) throw DeviceError("a culled draw reaches outside its buffers");
    return all.subspan(first, count);
}

}  // namespace

void sort_for_merging(const Stage& stage, DrawnLists& lists) {
    const auto key = [&](std::uint32_t id) {
        const Placement& placement = stage.placements()[id];
        return std::tuple(placement.bucket, placement.mirrored,
                          stage.model().instances[id].geometry, level_of(lists.levels, id), id);
    };
    std::ranges::sort(lists.early, {}, key);
    std::ranges::sort(lists.see_through, {}, key);
}

DrawBatches::DrawBatches(const Stage& stage, const DrawnLists& lists)
    : opaque(append_draws(*this, stage, lists.early, lists.levels)),
      see_through(append_draws(*this, stage, lists.see_through, lists.levels)) {}

std::uint64_t CulledDraws::read(std::span<const BucketRange> ranges,
                                std::vector<std::uint32_t>& drawn, LevelChoices& levels) const {
    std::uint64_t triangles = 0;
    for (const BucketRange& range : ranges) {
        const std::uint32_t count =
            std::min(checked_part(counts, range.count_index, 1).front(), range.max_commands);
        for (const DrawCommand& command : checked_part(commands, range.first_command, count)) {
            if (command.instance_count == 0) continue;
            const bool is_coarse = command.part != 0 && command.part < DrawCommand::cluster_part;
            for (const std::uint32_t id :
                 checked_part(ids, command.first_id, command.instance_count)) {
                drawn.push_back(id);
                if (is_coarse) levels[id] = command.part;
            }
            if (has_triangles(static_cast<Bucket>(range.bucket))) {
                triangles += std::uint64_t{command.count / 3} * command.instance_count;
            }
        }
    }
    return triangles;
}

}  // namespace sightline::tools
