#pragma once

#include <cstdint>

#include "workload.hpp"

namespace sightline::bench {

struct Stream {
    std::uint32_t tile_size;
    std::uint32_t frames_a_tile;  ///< 0 for no streaming.
    bool occlusion;
    std::uint32_t flyers = 10'000;
    std::uint32_t frames = 2000;
    int runs = 3;
};

inline constexpr const char* stream_headings =
    "| Moving | Instances a tile | Frames a tile | Occlusion | Median frame, us | Worst | Ratio | "
    "The scene's MB at the start, middle and end |";

/// Streams tiles in and out of a million instances, and prints a row that shows any hitches.
void measure_stream(const Stream& stream, const MakeCuller& make_culler);

}  // namespace sightline::bench
