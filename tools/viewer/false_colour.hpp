#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sightline/cpu.hpp"
#include "viewer/snapshot.hpp"

namespace sightline::viewer {

/// From dark blue at 0 to yellow at 1, ever brighter.
Colour ramp(float share);

/// A power of two that few of the counts pass, so that the colours hold still as the camera moves.
std::uint32_t top_of_scale(std::span<const std::uint32_t> counts);

Colour cascade_colour(std::size_t cascade);

/// Recolours the frame's picture as `culling` asks, and sets its scale. `cpu_culler` is the one
/// that made the frame, if any did.
void apply_false_colour(CulledFrame& culled, const Culling& culling, const CpuCuller* cpu_culler);

/// Tints the pixels of one instance.
void highlight(tools::Frame& frame, std::uint32_t id, Colour colour);

}  // namespace sightline::viewer
