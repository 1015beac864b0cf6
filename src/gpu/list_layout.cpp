#include "gpu/list_layout.hpp"

#include <algorithm>
#include <bit>

namespace sightline::gpu {

void ListLayout::update(const SceneTables& tables, std::size_t instance_slots,
                        std::uint32_t view_count, bool odd_frame, BufferSet& buffers) {
    lay_out_buffers(tables, instance_slots, view_count, buffers);
    view_count_ = view_count;
    opaque_ranges_ = tables.order().opaque_range_count();
    ranges_.clear();
    for (std::uint32_t view = 0; view < view_count_; ++view) {
        for (uint list = 0; list < layout_.lists_per_view; ++list) {
            const uint index = view * layout_.lists_per_view + list;
            const uint set = list == list_early && odd_frame ? count_set_odd_early : list;
            for (BucketRange range : tables.order().ranges()) {
                range.first_command += index * layout_.commands_per_list;
                range.first_id += index * layout_.ids_per_list;
                range.count_index += (view * count_sets + set) * layout_.range_count;
                ranges_.push_back(range);
            }
        }
    }
}

void ListLayout::forget() {
    layout_ = {};
    view_count_ = 0;
}

void ListLayout::lay_out_buffers(const SceneTables& tables, std::size_t instance_slots,
                                 std::uint32_t view_count, BufferSet& buffers) {
    using Contents = BufferSet::Contents;
    const ListSizes& sizes = tables.order().sizes();
    const bool ordered = !has(with_unordered_draws);
    CullConstants layout{
        .view_capacity = std::max(layout_.view_capacity, view_count),
        .block_count = sizes.blocks,
        .block_shift = sizes.block_shift,
        .range_count = static_cast<uint>(tables.order().ranges().size()),
        .commands_per_list = sizes.commands,
        .ids_per_list = sizes.ids,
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
    const std::uint64_t lists = views * layout.lists_per_view;
    const auto reserve_words = [&](uint binding, std::uint64_t words) {
        buffers.reserve(binding, words * sizeof(uint), Contents::dropped);
    };
    buffers.reserve(bind_commands, lists * sizes.commands * sizeof(Command), Contents::dropped);
    buffers.reserve(bind_views, views * sizeof(ViewConstants), Contents::dropped);
    reserve_words(bind_ids, lists * sizes.ids);
    reserve_words(bind_counts, views * count_sets * layout.range_count);
    reserve_words(bind_scratch, layout.first_view_scratch + views * layout.view_scratch_size);
    reserve_words(bind_report, views * tally_count + layout.visible_words);
    const std::uint64_t history_rows = std::max(tables.leaf_count(), tables.patch_count());
    buffers.reserve(bind_history, history_rows * views * sizeof(uvec4), Contents::kept_then_zeros);

    if (layout.view_capacity != layout_.view_capacity) buffers.clear(bind_history);
    using Words = std::array<uint, sizeof(CullConstants) / sizeof(uint)>;
    // Also when a view returns, since the counts that it left may be of this frame's parity.
    if (std::bit_cast<Words>(layout) != std::bit_cast<Words>(layout_) || view_count > view_count_) {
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
    const std::span<const BucketRange> all = std::span(ranges_).subspan(
        (std::size_t{view} * layout_.lists_per_view + source) * layout_.range_count,
        layout_.range_count);
    return list == DrawList::see_through ? all.subspan(opaque_ranges_) : all.first(opaque_ranges_);
}

}  // namespace sightline::gpu
