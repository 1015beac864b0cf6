#include "gpu/culling/scratch_layout.hpp"

#include <algorithm>
#include <bit>

namespace sightline::gpu {
namespace {

using Contents = BufferPool::Contents;

constexpr int spread_count_bits = 14;
constexpr int line_shift = 5;

// With some to spare once it has grown, so that few edits move anything. Returns whether it
// changed.
bool fit(std::uint32_t& room, std::uint32_t needed) {
    constexpr std::uint32_t step = 64;
    if (needed <= room && room / 4 <= needed + step) return false;
    room = divide_up(needed + (room == 0 ? 0 : needed / 8), step) * step;
    return true;
}

std::uint64_t in_whole_summaries(std::uint64_t words) {
    return (words + summarised_words - 1) / summarised_words * summarised_words;
}

}  // namespace

ScratchLayout::ScratchLayout(const Settings& settings, BufferPool& pool)
    : settings_(settings),
      pool_(pool),
      scratch_(pool.add(Memory::device, "draw lists of these views")),
      history_(pool.add(Memory::device, "histories of these views")) {}

bool ScratchLayout::update(const SceneTables& tables, std::size_t instance_slots,
                           std::span<const ViewState> views) {
    const bool more_views = views.size() > parts_.size();
    bool moves = more_views;
    if (more_views) parts_.resize(views.size());
    for (std::size_t i = 0; i < views.size(); ++i) {
        if (!views[i].may_have_two_phases() || parts_[i].has_two_phases) continue;
        parts_[i].has_two_phases = moves = true;
    }
    const KeySizes sizes = tables.order().sizes();
    visible_words_ = settings_.visible_bits ? divide_up(instance_slots, 32) : 0;
    for (const bool changed :
         {fit(room_.key_words, sizes.key_words), fit(room_.members, sizes.members),
          fit(room_.draws, sizes.draws), fit(block_room_, tables.order().block_count()),
          fit(group_room_, tables.leaf_count() + tables.clustered().patch_count()),
          fit(visible_room_, visible_words_)}) {
        moves = moves || changed;
    }
    if (moves) {
        pool_.reserve(scratch_, place_parts() * sizeof(uint), Contents::dropped);
        pool_.clear(scratch_);
    }

    const std::uint64_t rows =
        std::max({tables.leaf_count(), tables.clustered().patch_count(), 1U});
    pool_.reserve(history_, rows * parts_.size() * sizeof(uvec4), Contents::kept_then_zeros);
    if (more_views) pool_.clear(history_);
    return moves;
}

// Atomics on one cache line wait for each other, so the counts of few draws are spread out. Those
// of three lists take a vector.
std::uint32_t ScratchLayout::draw_shift(const Part& part) const {
    const auto spread = spread_count_bits - static_cast<int>(std::bit_width(room_.draws));
    return static_cast<std::uint32_t>(std::clamp(spread, part.has_two_phases ? 2 : 0, line_shift));
}

std::uint64_t ScratchLayout::marks_words(const Part& part) const {
    return in_whole_summaries(std::uint64_t{part.lists()} * room_.key_words +
                              (std::uint64_t{room_.draws} << draw_shift(part)));
}

std::uint64_t ScratchLayout::place_parts() {
    std::uint64_t end = in_whole_summaries(std::uint64_t{report_words()} + room_.members);
    const auto take = [&](std::uint64_t words) {
        return static_cast<std::uint32_t>(std::exchange(end, end + in_whole_summaries(words)));
    };
    for (Part& part : parts_) {
        for (std::uint32_t& set : part.sets) {
            set = take(marks_words(part) + std::uint64_t{part.lists()} * block_room_);
        }
        part.open_groups =
            take(std::uint64_t{group_room_} * (part.has_two_phases ? 1 + footprint_words : 1));
        part.distances = take(settings_.sorts() ? room_.members : 0);
    }
    summary_ = take(end / summarised_words + 1);  // Its words are read in pairs.
    return end;
}

void ScratchLayout::describe(CullConstants& constants) const {
    constants.view_capacity = view_capacity();
    constants.counter_count = block_room_;
    constants.key_words = room_.key_words;
    constants.visible_bits = view_capacity() * tally_count;
    constants.members = report_words();
    constants.summary = summary_;
}

void ScratchLayout::describe(std::size_t view, std::uint32_t set, ViewWork& work) const {
    const Part& part = parts_[view];
    const auto counters = static_cast<std::uint32_t>(marks_words(part));
    work.marks = part.sets[set];
    work.draw_counts = work.marks + part.lists() * room_.key_words;
    work.counters = work.marks + counters;
    work.old_marks = part.sets[set ^ 1];
    work.old_counters = work.old_marks + counters;
    if (part.has_two_phases) work.flags |= work_has_three_lists;
    work.distances = part.distances;
    work.open_groups = part.open_groups;
    work.draw_shift = draw_shift(part);
}

void ScratchLayout::bind(Bindings& bindings) const {
    bindings[bind_scratch] = scratch_.whole();
    bindings[bind_history] = history_.whole();
}

}  // namespace sightline::gpu
