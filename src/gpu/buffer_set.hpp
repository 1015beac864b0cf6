#pragma once

#include <cstring>

#include "gpu/plan/plan_builder.hpp"
#include "gpu/shaders/layout.h"

namespace sightline::gpu {

/// The buffer behind each binding of the culling passes, and a frame's edits of single rows.
class BufferSet {
public:
    using Contents = BufferPool::Contents;

    explicit BufferSet(BufferPool& pool);

    /// Forgets edits that were not planned.
    void begin_frame();

    bool reserve(uint binding, std::uint64_t bytes, Contents contents) {
        return pool_.reserve(*buffers_[binding], bytes, contents);
    }
    void clear(uint binding) { pool_.clear(*buffers_[binding]); }

    /// Of `bind_views`, `bind_view_tables` or `bind_report`, once in each frame.
    std::span<std::byte> renew(uint binding, std::uint64_t bytes) {
        return pool_.renew(*buffers_[binding], bytes);
    }

    template <typename Row>
    std::span<Row> write_rows(uint table, std::size_t first, std::size_t count) {
        return pool_.write_rows<Row>(*buffers_[table], first, count);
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

    /// Uploads the frame's edits, and returns how many vectors `apply_edits` has.
    std::uint32_t upload_edits();

    /// As of `upload_edits`.
    [[nodiscard]] const Bindings& bindings() const { return bindings_; }
    [[nodiscard]] const Buffer& operator[](uint binding) const { return *buffers_[binding]; }

private:
    BufferPool& pool_;
    std::array<Buffer*, bind_transforms> buffers_{};
    Bindings bindings_{};
    std::vector<uvec4> edit_values_;
    std::vector<uint> edit_addresses_;
};

}  // namespace sightline::gpu
