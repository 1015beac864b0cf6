#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "gpu/culling/shaders/frame_layout.h"
#include "gpu/plan/plan.hpp"

namespace sightline::gpu {

/// Gathers one phase's views and tables, which share a buffer.
class ViewTables {
public:
    void begin(std::size_t views) { vectors_.resize(views * view_row_vectors); }

    void set_view(std::size_t index, const ViewRow& row) {
        std::memcpy(static_cast<void*>(&vectors_[index * view_row_vectors]), &row, sizeof(row));
    }

    /// Returns the first vector that they take.
    template <typename Row>
    std::uint32_t append(std::span<const Row> rows) {
        const std::uint32_t first = size();
        vectors_.resize(first + divide_up(rows.size_bytes(), sizeof(uvec4)));
        std::ranges::copy(std::as_bytes(rows),
                          std::as_writable_bytes(std::span(vectors_).subspan(first)).begin());
        return first;
    }
    template <typename Row>
    std::uint32_t append_one(const Row& row) {
        return append(std::span(&row, 1));
    }

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(vectors_.size()); }
    [[nodiscard]] std::span<const std::byte> bytes() const {
        return std::as_bytes(std::span(vectors_));
    }

private:
    std::vector<uvec4> vectors_;
};

}  // namespace sightline::gpu
