#pragma once

#include <cstring>

#include "gpu/pass_plan.hpp"

namespace sightline::gpu {

/// The buffer behind each binding. It grows them, and gathers a frame's writes into plan steps.
class BufferSet {
public:
    BufferSet(BufferStore& store, const DeviceLimits& limits, std::uint32_t frames_in_flight);

    /// Forgets writes that were not planned, and moves to the mapped buffers of `frame`.
    void begin_frame(std::uint64_t frame);

    enum class Contents : std::uint8_t { dropped, kept, kept_then_zeros };

    /// Makes the buffer at least this large, and returns whether it had to grow.
    bool reserve(uint binding, std::uint64_t bytes, Contents contents);

    void clear(uint binding);

    /// Of `bind_views`, `bind_view_tables`, `bind_edits` or `bind_report`, for this frame.
    [[nodiscard]] std::byte* mapped(uint binding);

    /// Memory to write a run of a table's rows into. It may be slow to read.
    template <typename Row>
    std::span<Row> write_rows(uint table, std::size_t first, std::size_t count) {
        return {reinterpret_cast<Row*>(stage(table, first * sizeof(Row), count * sizeof(Row))),
                count};
    }

    /// Changes one row. It takes effect after this frame's `write_rows`.
    template <typename Row>
    void edit_row(uint table, std::size_t index, const Row& row) {
        constexpr std::size_t vectors = sizeof(Row) / sizeof(uvec4);
        const std::size_t first = edit_values_.size();
        edit_values_.resize(first + vectors);
        std::memcpy(static_cast<void*>(&edit_values_[first]), &row, sizeof(Row));
        for (std::size_t i = 0; i < vectors; ++i) {
            edit_addresses_.push_back(table << edit_table_shift |
                                      static_cast<uint>(index * vectors + i));
        }
    }

    /// Whether so many edits of a table with `rows` rows cost less than writing it whole.
    static bool prefers_edits(std::size_t edits, std::size_t rows) {
        return edits <= rows / 4 + 1024;
    }

    /// Adds the frame's transfers to the plan, and returns how many vectors `apply_edits` has.
    std::uint32_t plan_uploads(PassPlan& plan);

    [[nodiscard]] BufferId id(uint binding) const { return buffer(binding).id; }
    [[nodiscard]] std::uint64_t bytes(uint binding) const { return buffer(binding).bytes; }

private:
    struct Buffer {
        BufferId id = 0;
        std::uint64_t bytes = 0;
    };

    [[nodiscard]] std::size_t index_of(uint binding) const;
    [[nodiscard]] const Buffer& buffer(uint binding) const { return buffers_[index_of(binding)]; }
    void release(Buffer& buffer) noexcept;
    std::byte* stage(uint table, std::uint64_t offset, std::uint64_t bytes);

    struct Upload {
        uint table;
        Copy copy;
    };

    BufferStore& store_;
    std::uint64_t max_bytes_;
    std::uint32_t frames_in_flight_;
    std::uint32_t slot_ = 0;
    std::vector<Buffer> buffers_;  // `binding_count` for each frame; device buffers use the first.
    // Likewise. Allocating costs more than filling, so a table that is written whole on frame after
    // frame keeps its staging.
    std::vector<Buffer> kept_staging_;
    std::array<bool, binding_count> staged_{};
    std::array<bool, binding_count> staged_before_{};
    std::array<bool, binding_count> clears_{};
    std::array<Copy, binding_count> moves_{};
    std::vector<Upload> uploads_;
    std::vector<uvec4> edit_values_;
    std::vector<uint> edit_addresses_;
};

}  // namespace sightline::gpu
