#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cli/options.hpp"
#include "loader/measure.hpp"

namespace sightline::cli {

/// One frame's camera.
struct Shot {
    tools::Pose pose;
    std::array<std::uint32_t, 2> size{};
    double fov_degrees = 0;
};

/// The frames of `--random`, in short runs. Each starts with a cut to an eye near `path` or
/// anywhere in `bounds`, with a direction, field of view and odd size of its own, and then drifts.
std::vector<Shot> random_shots(const Options& options, std::span<const tools::Pose> path,
                               const tools::WorldBounds& bounds);

}  // namespace sightline::cli
