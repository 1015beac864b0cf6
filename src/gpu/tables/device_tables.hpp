#pragma once

#include <cstring>

#include "gpu/plan/plan_builder.hpp"
#include "gpu/tables/shaders/scene_layout.h"
#include "gpu/tables/span_allocator.hpp"

namespace sightline::gpu {

template <typename Row>
inline constexpr std::uint32_t vectors_of = sizeof(Row) / sizeof(uvec4);

/// Bytes that one pass reads once. A few go straight to the device's own memory, where it has some
/// that the host can write, since a pass would spend most of its time fetching them.
class PassUpload {
public:
    PassUpload(BufferPool& pool, const char* contents);

    /// Returns the vectors to fill, which may be slow to read.
    std::span<uvec4> renew(std::size_t vectors);
    [[nodiscard]] BufferRange range() const { return current_->whole(); }

private:
    BufferPool& pool_;
    Buffer& small_;
    Buffer& large_;
    Buffer* current_;
};

/// The scene's three buffers, and a frame's writes to them. No vector may be given two values in
/// one frame.
class DeviceTables {
public:
    explicit DeviceTables(PlanBuilder& builder);

    /// Starts a frame's writes, with room for so many leaves. A table that has to grow takes room
    /// for those that are expected. If it starts `afresh`, all rows are free, and every item and
    /// leaf must be written.
    void begin(std::size_t leaves, std::size_t expected_leaves, bool afresh);

    template <typename Row>
    Span allocate(std::size_t count = 1) {
        return row_space_.allocate(count * vectors_of<Row>);
    }
    void release(Span& rows) { row_space_.release(rows); }

    template <typename Row>
    void write(const Span& rows, std::size_t index, const Row& row) {
        const std::size_t first = rows.first + index * vectors_of<Row>;
        if (!afresh_) return edit(bind_rows, first, row);
        if (values_.size() < row_space_.end()) values_.resize(row_space_.end());
        std::memcpy(static_cast<void*>(&values_[first]), &row, sizeof(Row));
    }
    void write(std::size_t item, const Item& row) {
        edit(bind_items, item * vectors_of<Item>, row);
    }
    void write(std::size_t leaf, const Leaf& row) {
        edit(bind_leaves, leaf * vectors_of<Leaf>, row);
    }

    /// Memory for the first rows of these tables. It may be slow to read.
    std::span<Item> all_items(std::size_t count);
    std::span<Leaf> all_leaves(std::size_t count);

    /// Sends what was written since `begin`. `plan_edits` must follow in the same plan.
    void end();
    void plan_edits();

    /// Those that write the tables.
    static std::array<Program, 3> all_programs();

    [[nodiscard]] Bindings bindings() const;

private:
    template <typename Row>
    void edit(uint table, std::size_t first, const Row& row) {
        const std::size_t at = values_.size();
        values_.resize(at + vectors_of<Row>);
        std::memcpy(static_cast<void*>(&values_[at]), &row, sizeof(Row));
        for (uint i = 0; i < vectors_of<Row>; ++i) {
            addresses_.push_back(table << edit_table_shift | static_cast<uint>(first + i));
        }
    }

    PlanBuilder& builder_;
    Buffer& items_;
    Buffer& leaves_;
    Buffer& rows_;
    PassUpload edits_;
    SpanAllocator row_space_;
    bool afresh_ = false;
    std::vector<uvec4> values_;  // Of the edits, or of all rows when it starts afresh.
    std::vector<uint> addresses_;
    std::uint32_t unplanned_edits_ = 0;
};

}  // namespace sightline::gpu
