#pragma once

#include <cstdint>

namespace sightline::tools {

/// What a renderer draws.
enum class Picture : std::uint8_t {
    /// Only the depth that culling needs.
    none,
    /// `Frame::picture`, the same in any draw order: a tie in depth goes to the lowest id.
    ids,
    /// `Frame::picture.ids` by a plain depth test, so a tie goes to the last draw. See-through
    /// instances overwrite what is behind them. With `GpuOptions::combined_list` the two phases
    /// are only a depth pass, and the picture comes from that list.
    plain_ids,
    /// `Frame::rgba`, the same in any draw order.
    shaded,
};

}  // namespace sightline::tools
