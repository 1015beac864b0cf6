#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "loader/model.hpp"
#include "renderer/frame.hpp"

namespace sightline::cli {

/// Sums over the frames of a run.
struct Totals {
    std::size_t frames = 0;
    std::uint64_t instances = 0;
    std::uint64_t triangles = 0;
    tools::FrameTimes times;

    void add(const tools::Frame& frame);
    [[nodiscard]] double mean(double total) const { return total / static_cast<double>(frames); }

    /// A sentence on how much of the model the mean frame drew. It needs at least one frame.
    [[nodiscard]] std::string describe_savings(const tools::Model& model) const;
};

}  // namespace sightline::cli
