#include "gpu/view_tables.hpp"

#include <algorithm>
#include <bit>

namespace sightline::gpu {

static_assert(limits::views <= 1U << task_view_bits);

void ViewTables::append(std::span<const std::byte> bytes) {
    const std::size_t first = rows_.size();
    rows_.resize(first + divide_up(bytes.size(), sizeof(uvec4)));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(rows_).subspan(first)).begin());
}

void ViewTables::begin(std::span<const ListPlace> places, std::span<const std::uint32_t> leaves) {
    rows_.clear();
    append(std::as_bytes(places));
    first_leaf_ = static_cast<std::uint32_t>(rows_.size()) * 4;
    append(std::as_bytes(leaves));
}

CullDispatch ViewTables::deal(const CullShape& shape, std::span<const TestedGroups> groups,
                              std::span<const ViewState> views, bool late) {
    if (shape.groups_per_workgroup == 0) return {};
    const auto first_task = static_cast<std::uint32_t>(rows_.size());
    const auto takes_part = [&](const ViewState& view) { return !late || view.has_two_phases(); };
    const bool alone = std::ranges::count_if(views, takes_part) == 1;
    // A view that lists from all of the scene in this pass has the slowest workgroups, so it starts
    // first, and the others fill in behind it.
    std::uint32_t workgroups = 0;
    for (const bool slow : {true, false}) {
        for (std::uint32_t view = 0; view < views.size(); ++view) {
            const TestedGroups& own = groups[view];
            const bool listed = own.first_listed != no_place;
            const bool decides = late || !views[view].has_two_phases();
            if (!takes_part(views[view]) || slow != (decides && !listed)) continue;
            const Task task{view | workgroups << task_view_bits,
                            shape.workgroups(own.count, listed), own.count,
                            listed ? first_leaf_ + own.first_listed : no_place};
            if (alone) return {shape.program, task};
            rows_.insert(rows_.end(), task.workgroups, std::bit_cast<uvec4>(task));
            workgroups += task.workgroups;
        }
    }
    return {shape.program, {.workgroups = workgroups}, first_task};
}

void ViewTables::upload(BufferSet& buffers) const {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(rows_));
    std::ranges::copy(bytes, buffers.renew(bind_view_tables, bytes.size()).begin());
}

}  // namespace sightline::gpu
