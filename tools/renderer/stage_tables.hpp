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
    /// Replaces the tables that the stage has outgrown, and returns the records that the next frame
    /// must upload. They are valid until the next call.
    RecordUpload follow(const Stage& stage, Backend& backend, const DeviceTraits& device);

private:
    std::optional<std::size_t> index_count_;
    std::uint32_t rows_ = 0;
    std::uint64_t revision_ = 0;
    std::vector<InstanceRecord> records_;
    std::vector<RecordRun> runs_;
};

}  // namespace sightline::tools
