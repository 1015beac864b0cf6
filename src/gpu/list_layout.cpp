#include "gpu/list_layout.hpp"

#include <algorithm>
#include <bit>

namespace sightline::gpu {

namespace {

constexpr std::uint32_t key_bucket_shift = 2;
constexpr std::uint32_t key_see_through = limits::buckets << key_bucket_shift;

}  // namespace

void ListLayout::update(const SceneTables& tables, std::size_t instance_slots,
                        std::span<const View> views, std::span<const TestedGroups> groups,
                        bool odd_frame, BufferSet& buffers) {
    lay_out_scratch(tables, instance_slots, static_cast<std::uint32_t>(views.size()), buffers);
    const std::span<const SceneRange> ranges = tables.order().ranges();
    views_.assign(views.size(), {});
    ranges_.clear();
    places_.assign(views.size() * layout_.lists_per_view * ranges.size(), {no_place});
    commands_ = ids_ = 0;
    for (std::uint32_t view = 0; view < views.size(); ++view) {
        if (groups[view].members == 0) continue;
        group_ranges(ranges, views[view].bucket_groups);
        const std::optional<ShadowDesc>& shadow = views[view].shadow;
        const bool tests_depth = views[view].occlusion || (shadow && shadow->by_readers_depth);
        const bool one_phase = !tests_depth || has(with_reprojection);
        for (uint list = 0; list < (one_phase ? 1 : layout_.lists_per_view); ++list) {
            const uint set = list == list_early && odd_frame ? count_set_odd_early : list;
            const std::size_t first = (view * layout_.lists_per_view + list) * ranges.size();
            const ViewLists lists = add_list(ranges, groups[view].members,
                                             (view * count_sets + set) * layout_.range_count,
                                             std::span(places_).subspan(first, ranges.size()));
            if (list == list_early) views_[view] = lists;
        }
    }
    buffers.reserve(bind_commands, commands_ * sizeof(Command), BufferSet::Contents::dropped);
    buffers.reserve(bind_ids, ids_ * sizeof(uint), BufferSet::Contents::dropped);
}

void ListLayout::group_ranges(std::span<const SceneRange> ranges,
                              std::span<const std::uint32_t> groups) {
    grouped_.clear();
    for (const SceneRange& range : ranges) {
        const std::uint32_t bucket =
            range.bucket < groups.size() ? groups[range.bucket] : range.bucket;
        grouped_.push_back({(range.see_through ? key_see_through : 0) | bucket << key_bucket_shift |
                                (range.mirrored ? 2 : 0) | (range.indexed ? 0 : 1),
                            static_cast<std::uint32_t>(grouped_.size())});
    }
    if (!groups.empty()) std::ranges::sort(grouped_);
}

// No range needs room for more than the view's `members`, unless its places are static.
ListLayout::ViewLists ListLayout::add_list(std::span<const SceneRange> ranges,
                                           std::uint32_t members, std::uint32_t first_count,
                                           std::span<ListPlace> places) {
    ViewLists list{.first = ranges_.size()};
    for (auto next = grouped_.begin(); next != grouped_.end();) {
        const std::uint32_t key = next->key;
        const SceneRange& first = ranges[next->index];
        const ListPlace shared{static_cast<uint>(commands_), static_cast<uint>(ids_),
                               static_cast<uint>(list.ranges++), first.first_block};
        std::uint32_t commands = 0;
        std::uint32_t ids = 0;
        for (; next != grouped_.end() && next->key == key; ++next) {
            ListPlace& place = places[next->index] = shared;
            if (has(with_static_commands)) place.first_command += commands;
            if (has(with_static_ids)) place.first_id += ids;
            commands += ranges[next->index].commands;
            ids += ranges[next->index].ids;
        }
        if (!has(with_static_commands)) commands = std::min(commands, members);
        commands_ += commands;
        ids_ += has(with_static_ids) ? ids : std::min(ids, members);
        ranges_.push_back({.bucket = key % key_see_through >> key_bucket_shift,
                           .mirrored = first.mirrored,
                           .indexed = first.indexed,
                           .first_command = shared.first_command,
                           .max_commands = commands,
                           .count_index = first_count + shared.count_index,
                           .first_id = shared.first_id});
        if (!first.see_through) ++list.opaque_ranges;
    }
    return list;
}

void ListLayout::forget() {
    layout_ = {};
    views_.clear();
}

void ListLayout::lay_out_scratch(const SceneTables& tables, std::size_t instance_slots,
                                 std::uint32_t view_count, BufferSet& buffers) {
    using Contents = BufferSet::Contents;
    const ListSizes& sizes = tables.order().sizes();
    const bool ordered = !has(with_unordered_draws);
    CullConstants layout{
        .view_capacity = std::max(layout_.view_capacity, view_count),
        .block_count = sizes.blocks,
        .block_shift = sizes.block_shift,
        .range_count = static_cast<uint>(tables.order().ranges().size()),
        .lists_per_view = has(with_combined_list) ? 3U : 2U,
        .visible_bits = ordered ? sizes.members : 0,
        .visible_words = has(with_visible_bits) ? divide_up(instance_slots, 32) : 0,
        .queue = scratch_block_counts + count_sets * sizes.blocks * 2,
        .key_words = sizes.blocks << (sizes.block_shift - 5)};
    layout.first_view_scratch = layout.visible_bits + layout.visible_words;
    layout.key_bits = layout.queue + (has(with_tight_tests) ? queue_capacity : 0) +
                      std::bit_ceil(tables.leaf_count() + tables.patch_count());
    layout.marks_size = ordered ? layout.key_words + sizes.draws : 0;
    layout.view_scratch_size = layout.key_bits + layout.marks_size * (layout.lists_per_view - 1);

    const std::uint64_t views = layout.view_capacity;
    const auto reserve_words = [&](uint binding, std::uint64_t words) {
        buffers.reserve(binding, words * sizeof(uint), Contents::dropped);
    };
    reserve_words(bind_counts, views * count_sets * layout.range_count);
    reserve_words(bind_scratch, layout.first_view_scratch + views * layout.view_scratch_size);
    buffers.renew(bind_report, (views * tally_count + layout.visible_words) * sizeof(uint));
    const std::uint64_t history_rows = std::max(tables.leaf_count(), tables.patch_count());
    buffers.reserve(bind_history, history_rows * views * sizeof(uvec4), Contents::kept_then_zeros);

    if (layout.view_capacity != layout_.view_capacity) buffers.clear(bind_history);
    using Words = std::array<uint, sizeof(CullConstants) / sizeof(uint)>;
    // Also when a view returns, since the counts that it left may be of this frame's parity.
    if (std::bit_cast<Words>(layout) != std::bit_cast<Words>(layout_) ||
        view_count > views_.size()) {
        buffers.clear(bind_scratch);
        buffers.clear(bind_counts);
    }
    layout_ = layout;
}

std::span<const BucketRange> ListLayout::ranges(DrawList list, std::uint32_t view,
                                                bool two_phases) const noexcept {
    if (list == DrawList::late && !two_phases) return {};
    if (list == DrawList::combined && !has(with_combined_list)) return {};
    const uint source = list == DrawList::early || !two_phases ? list_early
                        : list == DrawList::combined           ? list_combined
                                                               : list_late;
    const ViewLists& lists = views_[view];
    const std::span<const BucketRange> all =
        std::span(ranges_).subspan(lists.first + source * lists.ranges, lists.ranges);
    return list == DrawList::see_through ? all.subspan(lists.opaque_ranges)
                                         : all.first(lists.opaque_ranges);
}

}  // namespace sightline::gpu
