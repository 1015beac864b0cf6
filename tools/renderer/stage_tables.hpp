#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "renderer/backend.hpp"

namespace sightline::tools {

/// Keeps a back end's tables in step with a stage.
class StageTables {
public:
    /// Replaces the tables that the stage has outgrown, and lists the records that the next frame
    /// must upload.
    void follow(const Stage& stage, Backend& backend, const DeviceTraits& device);

    [[nodiscard]] std::span<const InstanceRecord> changed_records() const { return records_; }
    [[nodiscard]] std::span<const RecordRun> changed_runs() const { return runs_; }

private:
    void upload_all_records(const Stage& stage, Backend& backend, const DeviceTraits& device);

    std::optional<std::size_t> index_count_;
    std::size_t record_capacity_ = 0;
    std::uint64_t revision_ = 0;
    std::vector<InstanceRecord> records_;
    std::vector<RecordRun> runs_;
};

}  // namespace sightline::tools
