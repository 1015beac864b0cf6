#include "gpu/culling/scratch_layout.hpp"

#include <algorithm>

namespace sightline::gpu {
namespace {

using Contents = BufferPool::Contents;

// With some to spare once it has grown, so that few edits move anything. Returns whether it
// changed.
bool fit(std::uint32_t& room, std::uint32_t needed) {
    constexpr std::uint32_t step = 64;
    if (needed <= room && room / 4 <= needed + step) return false;
    room = divide_up(needed + (room == 0 ? 0 : needed / 8), step) * step;
    return true;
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
          fit(room_.draws, sizes.draws), fit(room_.counters, sizes.counters),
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

std::uint64_t ScratchLayout::place_parts() {
    std::uint64_t end = std::uint64_t{report_words()} + room_.members;
    const auto take = [&](std::uint64_t words) {
        return static_cast<std::uint32_t>(std::exchange(end, end + words));
    };
    const std::uint64_t marks = std::uint64_t{room_.key_words} + room_.draws;
    for (Part& part : parts_) {
        for (std::uint32_t& counters : part.counters) {
            counters = take(std::uint64_t{room_.counters} * counter_words);
        }
        // With one phase, a pass clears its own marks.
        part.marks[0] = take(marks);
        part.marks[1] = part.has_two_phases ? take(marks) : part.marks[0];
        part.extra_marks = take(part.has_two_phases ? marks : 0);
        part.late_marks = take(part.has_two_phases ? marks : 0);
        part.run_sums = take(std::uint64_t{room_.counters} / run_blocks * run_words);
        part.distances = take(settings_.sorts() ? room_.members : 0);
    }
    return end;
}

void ScratchLayout::describe(CullConstants& constants) const {
    constants.view_capacity = view_capacity();
    constants.counter_count = room_.counters;
    constants.key_words = room_.key_words;
    constants.marks_words = room_.key_words + room_.draws;
    constants.visible_bits = view_capacity() * tally_count;
    constants.members = report_words();
}

void ScratchLayout::describe(std::size_t view, std::uint32_t set, ViewWork& work) const {
    const Part& part = parts_[view];
    work.counters = part.counters[set];
    work.old_counters = part.counters[set ^ 1];
    work.marks = part.marks[set];
    work.old_marks = part.marks[set ^ 1];
    work.extra_marks = part.extra_marks;
    work.late_marks = part.late_marks;
    work.run_sums = part.run_sums;
    work.distances = part.distances;
}

void ScratchLayout::bind(Bindings& bindings) const {
    bindings[bind_scratch] = scratch_.whole();
    bindings[bind_history] = history_.whole();
}

}  // namespace sightline::gpu
