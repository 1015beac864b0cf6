#pragma once

#include <cstdint>

namespace sightline::tools {

/// What a renderer draws.
enum class Picture : std::uint8_t {
    /// Only the depth that culling needs.
    none,
    /// `Frame::picture`.
    ids,
    /// `Frame::picture.ids` alone, in merged draws, and so fit to be timed. See-through instances
    /// overwrite what is behind them. It takes `Ties::lowest_id` as `last_drawn`.
    plain_ids,
    /// `Frame::rgba`.
    shaded,
    /// Both `ids` and `shaded`, and with lights `Frame::lights`: all that there is to verify.
    ids_and_shaded,
};

/// Which of two surfaces at the same depth shows.
enum class Ties : std::uint8_t {
    /// No host's rule: it makes the picture the same in any draw order, and so with every method.
    lowest_id,
    first_drawn,  ///< A plain depth test of LESS, or GREATER where depth is reversed.
    last_drawn,   ///< Likewise, of LEQUAL or GEQUAL.
};

enum class DepthFormat : std::uint8_t { unorm16, unorm24, float32 };

constexpr std::uint32_t bits_of(DepthFormat format) {
    return 16 + 8 * static_cast<std::uint32_t>(format);
}

/// What comes back from the device. Each includes those before it.
enum class ReadBack : std::uint8_t {
    times,
    lists,
    everything,  ///< That the `Picture` names.
    /// With any picture but `none`, also `Frame::depths` and `Frame::picture.ids`, and with a
    /// shaded one and lights `Frame::lights`.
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
