#include "gpu/culling/list_layout.hpp"

#include <algorithm>

#include "gpu/culling/work_shapes.hpp"

namespace sightline::gpu {
namespace {

constexpr std::uint32_t key_unindexed = 1;
constexpr std::uint32_t key_mirrored = 2;
constexpr std::uint32_t key_bucket_shift = 2;
constexpr std::uint32_t key_see_through = limits::buckets << key_bucket_shift;

// After the two for early lists. The room for unsorted draws follows the last list's.
constexpr std::uint32_t late_room = 2;
constexpr std::uint32_t combined_room = 3;

// Two arrays of pairs.
constexpr std::uint64_t sort_words_per_command = 4;

std::uint32_t key_of(const SceneRange& range, std::span<const std::uint32_t> groups) {
    const std::uint32_t bucket =
        range.key.bucket < groups.size() ? groups[range.key.bucket] : range.key.bucket;
    return (range.key.see_through ? key_see_through : 0) | bucket << key_bucket_shift |
           (range.key.mirrored ? key_mirrored : 0) | (range.bucket.indexed ? 0 : key_unindexed);
}

// It only grows, with some to spare, but never past what all of the scene needs.
std::uint64_t fitted(std::uint64_t room, std::uint64_t needed, std::uint64_t most) {
    return std::min(needed > room ? needed + needed / 4 : room, most);
}

uint narrow(std::uint64_t index) {
    return static_cast<uint>(index);
}

}  // namespace

ListLayout::ListLayout(const Settings& settings, BufferPool& pool)
    : settings_(settings),
      pool_(pool),
      commands_(pool.add(Memory::device, "draw lists of these views", BufferRole::commands)),
      counts_(pool.add(Memory::device, "draw lists of these views", BufferRole::counts)),
      ids_(pool.add(Memory::device, "draw lists of these views", BufferRole::ids)) {}

ListLayout::Extent ListLayout::Rooms::at(std::uint32_t room) const {
    return {first.commands + room * each.commands, first.ids + room * each.ids,
            first.counts + room * each.counts};
}

ListLayout::Extent ListLayout::end_of(const Rooms& rooms) const {
    Extent end = rooms.at(rooms.lists + (settings_.sorts() ? 1 : 0));
    if (settings_.sorts()) end.ids += rooms.each.commands * sort_words_per_command;
    end.counts =
        rooms.at(rooms.lists).counts + std::uint64_t{rooms.slots} * std::min(rooms.lists, 3U);
    return end;
}

std::uint32_t ListLayout::words_of(const Rooms& rooms, std::uint32_t list) const {
    if (!settings_.instance_words) return no_place;
    return narrow(rooms.at(rooms.lists).counts) + list * rooms.slots;
}

void ListLayout::update(const DrawOrder& order, std::size_t instance_slots,
                        std::span<const ViewState> views) {
    views_.resize(std::max(views_.size(), views.size()));
    const std::uint64_t count_words = order.ranges().size() * (settings_.static_commands ? 2 : 1);
    Extent end;
    for (std::size_t i = 0; i < views.size(); ++i) {
        ViewLists& lists = views_[i];
        std::swap(lists.now, lists.before);
        const Extent needed = list_ranges(order.ranges(), views[i], lists);
        const Extent& old = lists.rooms.each;
        const Rooms rooms{.first = end,
                          .each = {fitted(old.commands, needed.commands, order.room().commands),
                                   fitted(old.ids, needed.ids, order.room().ids), count_words},
                          .lists = !views[i].may_have_two_phases() ? 1U
                                   : settings_.combined_list       ? 4U
                                                                   : 3U,
                          .slots = settings_.instance_words ? narrow(instance_slots) : 0};
        lists.kept = std::exchange(lists.rooms, rooms) == rooms;
        lists.early_room = rooms.lists == 1 ? 0 : lists.early_room ^ 1;
        end = end_of(rooms);
    }
    const auto grows = [&](Buffer& buffer, std::uint64_t bytes) {
        if (!pool_.reserve(buffer, bytes, BufferPool::Contents::dropped)) return;
        for (ViewLists& lists : views_) lists.kept = false;
    };
    grows(commands_, end.commands * sizeof(Command));
    grows(ids_, end.ids * sizeof(uint));
    grows(counts_, end.counts * sizeof(uint));
}

// Returns the room that one list needs.
ListLayout::Extent ListLayout::list_ranges(std::span<const SceneRange> ranges,
                                           const ViewState& view, ViewLists& lists) {
    lists.now.ranges.clear();
    lists.now.place_of.clear();
    lists.now.opaque_ranges = 0;
    lists.places.clear();
    if (view.reach.is_empty()) return {};
    lists.now.place_of.assign(ranges.size(), no_place);

    const std::span<const std::uint32_t> groups = view.view().bucket_groups;
    grouped_.clear();
    for (std::uint32_t i = 0; i < ranges.size(); ++i) {
        if (view.reach.members_of(i) != 0) grouped_.push_back({key_of(ranges[i], groups), i});
    }
    if (!groups.empty()) std::ranges::sort(grouped_);

    Extent end;
    for (auto next = grouped_.begin(); next != grouped_.end();) {
        const std::uint32_t key = next->key;
        const bool see_through = key >= key_see_through;
        ListPlace place{narrow(end.commands), narrow(end.ids), narrow(end.counts), 0,
                        ranges[next->index].first_block};
        bool sorted = see_through ? settings_.see_through_back_to_front
                                  : settings_.early_near_to_far && view.has_two_phases();
        std::uint64_t commands = 0;
        std::uint64_t ids = 0;
        for (; next != grouped_.end() && next->key == key; ++next) {
            const SceneRange& range = ranges[next->index];
            const std::uint64_t members = view.reach.members_of(next->index);
            commands += std::min(range.room.commands, members);
            ids += std::min(range.room.ids, members);
            place.last_block = range.first_block + range.blocks - 1;
            sorted = sorted && !(see_through && range.bucket.order == BucketOrder::by_id);
            lists.now.place_of[next->index] = narrow(lists.places.size());
        }
        place.max_commands = narrow(std::min<std::uint64_t>(commands, view.reach.members()));
        place.flags = (sorted && place.max_commands > 1 ? place_sorted : 0) |
                      (see_through ? place_see_through : 0) |
                      ((key & key_unindexed) == 0 ? place_indexed : 0);
        lists.places.push_back(place);
        lists.now.ranges.push_back({key, end, place.max_commands});
        lists.now.opaque_ranges += see_through ? 0 : 1;
        end.commands += place.max_commands;
        end.ids += std::min<std::uint64_t>(ids, view.reach.members());
        end.counts += settings_.static_commands ? 2 : 1;
    }
    return end;
}

void ListLayout::publish(std::span<const ViewState> views) {
    for (std::size_t i = 0; i < views.size(); ++i) {
        const ViewState& view = views[i];
        ViewLists& lists = views_[i];
        for (std::vector<BucketRange>& list : lists.published) list.clear();
        const auto opaque = std::span(lists.now.ranges).first(lists.now.opaque_ranges);
        const auto see_through = std::span(lists.now.ranges).subspan(lists.now.opaque_ranges);
        const std::uint32_t own = lists.early_room;
        if (view.has_two_phases()) {
            const Listing& early =
                view.early_list() == EarlyList::reused ? lists.before : lists.now;
            publish(lists, DrawList::early, std::span(early.ranges).first(early.opaque_ranges), own,
                    list_own);
            publish(lists, DrawList::late, opaque, late_room, list_late);
            publish(lists, DrawList::see_through, see_through, late_room, list_late);
            publish(lists, DrawList::combined, opaque, combined_room, list_combined);
        } else {
            const bool waits =
                view.tests_readers() || (settings_.early_depth_only && !view.view().shadow);
            publish(lists, waits ? DrawList::late : DrawList::early, opaque, own, list_own);
            publish(lists, DrawList::see_through, see_through, own, list_own);
            publish(lists, DrawList::combined, opaque, own, list_own);
        }
    }
}

void ListLayout::publish(ViewLists& lists, DrawList list, std::span<const Range> ranges,
                         std::uint32_t room, std::uint32_t words) const {
    if (list == DrawList::combined && !settings_.combined_list) return;
    const Extent first = lists.rooms.at(room);
    for (const Range& range : ranges) {
        const uint count = narrow(first.counts + range.first.counts);
        lists.published[static_cast<std::size_t>(list)].push_back(
            {.bucket = range.key % key_see_through >> key_bucket_shift,
             .mirrored = (range.key & key_mirrored) != 0,
             .indexed = (range.key & key_unindexed) == 0,
             .first_command = narrow(first.commands + range.first.commands),
             .max_commands = range.max_commands,
             .count_index = count,
             .first_id = narrow(first.ids + range.first.ids),
             .condition_index = count + (settings_.static_commands ? 1 : 0),
             .first_instance_word = settings_.instance_words ? words_of(lists.rooms, words) : 0});
    }
}

std::span<const BucketRange> ListLayout::ranges(DrawList list, std::size_t view) const noexcept {
    const auto index = static_cast<std::size_t>(list);
    if (index >= views_[view].published.size()) return {};
    return views_[view].published[index];
}

void ListLayout::describe(std::size_t index, const ViewState& view, Phase phase, ViewWork& work,
                          ViewTables& tables, std::vector<SortJob>& sorts) {
    const ViewLists& lists = views_[index];
    const Rooms& rooms = lists.rooms;
    const bool splits = phase == Phase::late && view.has_two_phases();
    work.first_command = work.instance_words = uvec4(no_place);
    if (splits) {
        work.instance_words[list_combined] = words_of(rooms, list_combined);
        work.instance_words[list_late] = words_of(rooms, list_late);
    } else if (view.culls_in(phase) ||
               (phase == Phase::early && view.early_list() != EarlyList::none)) {
        work.instance_words[list_own] = words_of(rooms, list_own);
    }
    if (!view.writes_in(phase)) return;

    const auto give_room = [&](int list, std::uint32_t room) {
        const Extent first = rooms.at(room);
        work.first_command[list] = narrow(first.commands);
        work.first_id[list] = narrow(first.ids);
        work.first_count[list] = narrow(first.counts);
    };
    give_room(list_own, lists.early_room ^ (splits ? 1 : 0));
    if (splits) give_room(list_late, late_room);
    if (splits && settings_.combined_list) give_room(list_combined, combined_room);
    give_room(list_unsorted, rooms.lists);
    work.first_count[list_unsorted] = narrow(rooms.at(rooms.lists + 1).ids);
    if (splits) work.flags |= work_splits;

    const std::uint32_t first_place = tables.append(std::span(lists.places));
    place_rows_.clear();
    for (const std::uint32_t place : lists.now.place_of) {
        place_rows_.push_back(place == no_place ? no_place
                                                : first_place + place * vectors_of<ListPlace>);
    }
    work.first_range = tables.append(std::span<const std::uint32_t>(place_rows_)) * 4;

    for (const ListPlace& place : lists.places) {
        const bool see_through = (place.flags & place_see_through) != 0;
        if ((place.flags & place_sorted) == 0) continue;
        if (see_through && view.has_two_phases() && !splits) continue;
        const auto list = static_cast<int>(see_through && splits ? list_late : list_own);
        const std::uint32_t first_workgroup =
            sorts.empty()
                ? 0
                : sorts.back().first_workgroup + divide_up(sorts.back().max_commands, plain_width);
        sorts.push_back(
            {.first_workgroup = first_workgroup,
             .condition_index =
                 work.first_count[list] + place.count_index + (settings_.static_commands ? 1 : 0),
             .first_pair = narrow(work.first_count[list_unsorted] +
                                  place.first_command * sort_words_per_command),
             .max_commands = place.max_commands,
             .unsorted_command = work.first_command[list_unsorted] + place.first_command,
             .first_command = work.first_command[list] + place.first_command,
             .first_id = work.first_id[list] + place.first_id,
             .place_flags = place.flags});
    }
}

void ListLayout::bind(Bindings& bindings) const {
    bindings[bind_commands] = commands_.whole();
    bindings[bind_counts] = counts_.whole();
    bindings[bind_ids] = ids_.whole();
}

}  // namespace sightline::gpu
