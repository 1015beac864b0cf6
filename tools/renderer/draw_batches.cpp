#include "renderer/draw_batches.hpp"

#include <algorithm>
#include <utility>

#include "renderer/errors.hpp"

namespace sightline::tools {
namespace {

template <typename Element>
std::span<const Element> checked_part(std::span<const Element> all, std::size_t first,
                                      std::size_t count) {
    if (first + count > all.size()) throw DeviceError("a culled draw reaches outside its buffers");
    return all.subspan(first, count);
}

}  // namespace

void sort_for_merging(const Stage& stage, DrawnLists& lists) {
    DrawBatches batches;
    for (std::vector<std::uint32_t>* list : {&lists.early, &lists.see_through}) {
        std::ranges::sort(*list);
        if (!lists.levels.empty()) {
            std::ranges::stable_sort(*list, {},
                                     [&](std::uint32_t id) { return level_of(lists.levels, id); });
        }
        const std::span<const std::uint32_t> grouped = batches.grouped(stage, *list);
        *list = {grouped.begin(), grouped.end()};
    }
}

void DrawBatches::clear() {
    commands.clear();
    ids.clear();
}

void DrawBatches::append(const Stage& stage, std::span<const std::uint32_t> listed,
                         const LevelChoices& levels, std::vector<BucketRange>& ranges) {
    ranges.clear();
    for (const std::uint32_t id : listed) {
        const Placement& placement = stage.placements()[id];
        const auto bucket = static_cast<std::uint32_t>(placement.bucket);
        if (ranges.empty() || ranges.back().bucket != bucket ||
            ranges.back().mirrored != placement.mirrored) {
            ranges.push_back({.bucket = bucket,
                              .mirrored = placement.mirrored,
                              .first_command = static_cast<std::uint32_t>(commands.size())});
        }
        const DrawRange range = stage.range(id, level_of(levels, id));
        if (ranges.back().max_commands == 0 || commands.back().first != range.first ||
            commands.back().count != range.count) {
            const auto first_id = static_cast<std::uint32_t>(ids.size());
            commands.push_back(
                {.count = range.count,
                 .first = range.first,
                 .offsets = {static_cast<std::uint32_t>(range.vertex_offset), first_id},
                 .first_id = first_id});
            ++ranges.back().max_commands;
        }
        ++commands.back().instance_count;
        ids.push_back(id);
    }
}

std::span<const std::uint32_t> DrawBatches::grouped(const Stage& stage,
                                                    std::span<const std::uint32_t> listed) {
    constexpr std::uint32_t pipelines = 2 * (static_cast<std::uint32_t>(Bucket::points) + 1);
    const auto meshes = static_cast<std::uint32_t>(stage.model().geometries.size());
    places_.resize(std::size_t{pipelines} * meshes);
    keys_.clear();
    used_keys_.clear();
    for (const std::uint32_t id : listed) {
        const Placement& placement = stage.placements()[id];
        const std::uint32_t pipeline =
            2 * static_cast<std::uint32_t>(placement.bucket) + (placement.mirrored ? 1 : 0);
        const std::uint32_t key = keys_.emplace_back(pipeline * meshes + placement.geometry);
        if (places_[key]++ == 0) used_keys_.push_back(key);
    }
    std::ranges::sort(used_keys_);
    std::uint32_t next = 0;
    for (const std::uint32_t key : used_keys_) next += std::exchange(places_[key], next);
    grouped_.resize(listed.size());
    for (std::size_t index = 0; index < listed.size(); ++index)
        grouped_[places_[keys_[index]]++] = listed[index];
    for (const std::uint32_t key : used_keys_) places_[key] = 0;
    return grouped_;
}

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
