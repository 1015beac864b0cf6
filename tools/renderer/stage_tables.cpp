#include "renderer/stage_tables.hpp"

#include <algorithm>
#include <string>

namespace sightline::tools {
namespace {

InstanceRecord record_of(const Stage& stage, std::uint32_t id) {
    return make_record(stage.model(), id, stage.placements()[id].see_through);
}

}  // namespace

void StageTables::upload_all_records(const Stage& stage, Backend& backend,
                                     const DeviceTraits& device) {
    const std::size_t instances = stage.placements().size();
    const std::size_t limit = device.max_texels / (sizeof(InstanceRecord) / sizeof(Vec4));
    if (instances > limit) {
        throw LibraryError(ErrorCode::limit, "the device limits the renderer to " +
                                                 std::to_string(limit) + " instances");
    }
    constexpr std::size_t least_spare = 1024;
    record_capacity_ = std::min(instances + instances / 16 + least_spare, limit);
    std::vector<InstanceRecord> records(record_capacity_);
    for (std::uint32_t id = 0; id < instances; ++id) records[id] = record_of(stage, id);
    backend.set_table(Table::instances, std::as_bytes(std::span(records)));
}

void StageTables::follow(const Stage& stage, Backend& backend, const DeviceTraits& device) {
    if (index_count_ != stage.indices().size()) {
        backend.set_table(Table::positions, std::as_bytes(stage.positions()));
        backend.set_table(Table::indices, std::as_bytes(stage.indices()));
        index_count_ = stage.indices().size();
    }
    records_.clear();
    runs_.clear();
    const auto changes = stage.changes_since(revision_);
    revision_ = stage.revision();
    if (!changes || record_capacity_ == 0 || stage.placements().size() > record_capacity_) {
        return upload_all_records(stage, backend, device);
    }
    for (const std::uint32_t id : sorted_once_each({changes->begin(), changes->end()})) {
        if (runs_.empty() || runs_.back().first_id + runs_.back().count != id) {
            runs_.push_back({id, static_cast<std::uint32_t>(records_.size())});
        }
        ++runs_.back().count;
        records_.push_back(record_of(stage, id));
    }
}

}  // namespace sightline::tools
