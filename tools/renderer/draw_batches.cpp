#include "renderer/draw_batches.hpp"

#include <algorithm>
#include <tuple>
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

bool continues(std::span<const BucketRange> ranges, const Placement& placement) {
    return !ranges.empty() && ranges.back().bucket == placement.bucket &&
           ranges.back().mirrored == placement.mirrored;
}

}  // namespace

void sort_for_merging(const Stage& stage, DrawnLists& lists) {
    DrawBatches batches;
    for (std::vector<std::uint32_t>* list : {&lists.early, &lists.see_through}) {
        std::ranges::sort(*list);
        const std::span<const std::uint32_t> grouped = batches.grouped(stage, *list, lists.levels);
        *list = {grouped.begin(), grouped.end()};
    }
}

void DrawBatches::clear() {
    commands.clear();
    ids.clear();
}

/// With no instances yet. Its ids are the next to be added.
void DrawBatches::add_command(const Placement& placement, const DrawRange& part,
                              std::vector<BucketRange>& ranges) {
    if (!continues(ranges, placement)) {
        ranges.push_back({.bucket = placement.bucket,
                          .mirrored = placement.mirrored,
                          .first_command = static_cast<std::uint32_t>(commands.size())});
    }
    const auto first_id = static_cast<std::uint32_t>(ids.size());
    commands.push_back({.count = part.count,
                        .first = part.first,
                        .offsets = {static_cast<std::uint32_t>(part.vertex_offset), first_id},
                        .first_id = first_id});
    ++ranges.back().max_commands;
}

void DrawBatches::append(const Stage& stage, std::span<const std::uint32_t> listed,
                         const LevelChoices& levels, std::vector<BucketRange>& ranges) {
    ranges.clear();
    for (const std::uint32_t id : listed) {
        const Placement& placement = stage.placements()[id];
        const DrawRange whole = stage.range(id, level_of(levels, id));
        if (one_draw_each || !continues(ranges, placement) ||
            commands.back().first != whole.first || commands.back().count != whole.count) {
            add_command(placement, whole, ranges);
        }
        ++commands.back().instance_count;
        ids.push_back(id);
    }
}

void DrawBatches::append_as_gpu_list(const Stage& stage, std::span<const std::uint32_t> listed,
                                     const LevelChoices& levels, std::vector<BucketRange>& ranges) {
    const std::span<const std::uint32_t> ordered = grouped(stage, listed, levels);
    const auto batch_of = [&](std::uint32_t id) {
        const Placement& placement = stage.placements()[id];
        return std::tuple(placement.bucket, placement.mirrored, placement.geometry,
                          stage.clusters(id).empty(), level_of(levels, id));
    };
    ranges.clear();
    for (auto first = ordered.begin(); first != ordered.end();) {
        const auto batch = batch_of(*first);
        const auto end = std::find_if(first, ordered.end(),
                                      [&](std::uint32_t id) { return batch_of(id) != batch; });
        const std::uint32_t level = level_of(levels, *first);
        const DrawRange whole = stage.range(*first, level);
        const std::span<const Cluster> clusters = stage.clusters(*first);
        const auto add_part = [&](const DrawRange& part) {
            add_command(stage.placements()[*first], part, ranges);
            commands.back().instance_count = static_cast<std::uint32_t>(end - first);
        };
        if (level != 0 || clusters.empty()) {
            add_part(whole);
        } else {
            for (const Cluster& cluster : clusters) {
                add_part(
                    {whole.first + cluster.first_index, cluster.index_count, whole.vertex_offset});
            }
        }
        ids.insert(ids.end(), first, end);
        first = end;
    }
}

/// A stable counting sort of `grouped_`, whose time does not depend on `key_count`.
template <typename Key>
void DrawBatches::regroup(std::size_t key_count, Key key_of) {
    places_.resize(std::max(places_.size(), key_count));
    keys_.clear();
    used_keys_.clear();
    for (const std::uint32_t id : grouped_) {
        const std::uint32_t key = keys_.emplace_back(key_of(id));
        if (places_[key]++ == 0) used_keys_.push_back(key);
    }
    if (used_keys_.size() > 1) {
        std::ranges::sort(used_keys_);
        std::uint32_t next = 0;
        for (const std::uint32_t key : used_keys_) next += std::exchange(places_[key], next);
        regrouped_.resize(grouped_.size());
        for (std::size_t index = 0; index < grouped_.size(); ++index)
            regrouped_[places_[keys_[index]]++] = grouped_[index];
        grouped_.swap(regrouped_);
    }
    for (const std::uint32_t key : used_keys_) places_[key] = 0;
}

std::span<const std::uint32_t> DrawBatches::grouped(const Stage& stage,
                                                    std::span<const std::uint32_t> listed,
                                                    const LevelChoices& levels) {
    const std::span<const Placement> placements = stage.placements();
    grouped_.assign(listed.begin(), listed.end());
    if (!levels.empty()) {
        regroup(limits::levels, [&](std::uint32_t id) { return level_of(levels, id); });
    }
    regroup(2 * stage.model().geometries.size(), [&](std::uint32_t id) {
        return 2 * placements[id].geometry + (stage.clusters(id).empty() ? 0 : 1);
    });
    regroup(std::size_t{2} * limits::buckets, [&](std::uint32_t id) {
        return 2U * placements[id].bucket + (placements[id].mirrored ? 1 : 0);
    });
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
            if (has_triangles(kind_of(range.bucket))) {
                triangles += std::uint64_t{command.count / 3} * command.instance_count;
            }
        }
    }
    return triangles;
}

}  // namespace sightline::tools
