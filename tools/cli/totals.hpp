#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "loader/model.hpp"

namespace sightline::cli {

/// What the frames of a run drew.
struct Totals {
    std::size_t frames = 0;
    std::uint64_t instances = 0;
    std::uint64_t triangles = 0;

    void add(std::uint64_t frame_instances, std::uint64_t frame_triangles) {
        ++frames;
        instances += frame_instances;
        triangles += frame_triangles;
    }

    /// A sentence on how much of the model the mean frame drew. It needs at least one frame.
    [[nodiscard]] std::string describe_savings(const tools::Model& model) const;
};

}  // namespace sightline::cli
