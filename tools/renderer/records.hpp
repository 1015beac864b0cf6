#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace sightline::tools {

// Instances and lights reach the shaders as records in the rows of an image. As in
// shaders/inputs.glsl.
inline constexpr std::uint32_t records_per_row = 1024;
inline constexpr std::uint32_t texels_per_record = 4;
inline constexpr std::uint32_t record_bytes = texels_per_record * 16;

constexpr std::uint32_t rows_for(std::size_t records) {
    return static_cast<std::uint32_t>(records / records_per_row + 1);
}

/// Consecutive records of one row.
struct RecordRun {
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    [[nodiscard]] std::int32_t x() const {
        return static_cast<std::int32_t>(first % records_per_row * texels_per_record);
    }
    [[nodiscard]] std::int32_t y() const {
        return static_cast<std::int32_t>(first / records_per_row);
    }
};

/// Extends `runs`, which ascend, to hold the record. A small gap costs less than another copy.
inline void add_to_runs(std::uint32_t record, std::vector<RecordRun>& runs) {
    constexpr std::uint32_t widest_gap = 32;
    if (runs.empty() || record > runs.back().first + runs.back().count + widest_gap ||
        RecordRun{record}.y() != runs.back().y()) {
        runs.push_back({record});
    }
    runs.back().count = record + 1 - runs.back().first;
}

struct RecordUpload {
    std::uint32_t rows = 1;  ///< An image with fewer is replaced, and loses its records.
    std::span<const RecordRun> runs{};
    std::span<const std::byte> records{};  ///< Those of the runs, one after the other.
};

}  // namespace sightline::tools
