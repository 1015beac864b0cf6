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
    /// instances overwrite what is behind them. With `GpuOptions::combined_list` the two phases,
    /// or the queries, are only a depth pass, and the picture comes from one ordered list.
    plain_ids,
    /// `Frame::rgba`, the same in any draw order.
    shaded,
    /// Both `ids` and `shaded`, and with lights `Frame::lights`: all that there is to verify.
    ids_and_shaded,
};

/// What comes back from the device. Each includes those before it.
enum class ReadBack : std::uint8_t {
    times,
    lists,
    everything,  ///< That the `Picture` names.
    /// With any picture but `none`, also `Frame::depths` and `Frame::picture.ids`, and with a
    /// shaded one and lights `Frame::lights`. It needs a depth format of floats.
    surfaces,
};

/// What the shaded pictures show.
struct Lighting {
    /// The model's lights, at dusk.
    bool lights = false;
    /// From the sun, and with `lights` from the eight nearest other lights.
    bool shadows = false;

    bool operator==(const Lighting&) const = default;
};

}  // namespace sightline::tools
