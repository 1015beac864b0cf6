#include "renderer/stage_tables.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>

namespace sightline::tools {
namespace {

static_assert(sizeof(InstanceRecord) == record_bytes);

/// With some to spare.
std::uint32_t rows_to_hold(std::size_t instances, const DeviceTraits& device) {
    const std::size_t limit = std::size_t{device.max_texture_side} * records_per_row;
    if (instances > limit) {
        throw LibraryError(ErrorCode::limit, "the device limits the renderer to " +
                                                 std::to_string(limit) + " instances");
    }
    return std::min(rows_for(instances + instances / 16) + 1, device.max_texture_side);
}

}  // namespace

RecordUpload StageTables::follow(const Stage& stage, Backend& backend, const DeviceTraits& device) {
    if (index_count_ != stage.indices().size()) {
        backend.set_table(Table::positions, std::as_bytes(stage.positions()));
        backend.set_table(Table::indices, std::as_bytes(stage.indices()));
        index_count_ = stage.indices().size();
    }
    runs_.clear();
    const auto changes = stage.changes_since(revision_);
    revision_ = stage.revision();
    const std::span<const Placement> placements = stage.placements();
    if (!changes || rows_ == 0 || placements.size() > std::size_t{rows_} * records_per_row) {
        rows_ = rows_to_hold(placements.size(), device);
        for (std::uint32_t id = 0; id < placements.size(); ++id) add_to_runs(id, runs_);
    } else {
        for (const std::uint32_t id : sorted_once_each({changes->begin(), changes->end()})) {
            add_to_runs(id, runs_);
        }
    }
    // Not cleared, which would keep the room of the whole scene.
    records_ = std::vector<InstanceRecord>();
    records_.reserve(std::transform_reduce(runs_.begin(), runs_.end(), std::size_t{0}, std::plus(),
                                           std::mem_fn(&RecordRun::count)));
    for (const RecordRun& run : runs_) {
        for (std::uint32_t id = run.first; id < run.first + run.count; ++id) {
            records_.push_back(make_record(stage.model(), id, placements[id].see_through));
        }
    }
    return {rows_, runs_, std::as_bytes(std::span(records_))};
}

}  // namespace sightline::tools
