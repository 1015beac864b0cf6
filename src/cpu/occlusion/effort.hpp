#pragma once

#include <array>
#include <cstdint>

#include "cpu/occlusion/frame_view.hpp"

namespace sightline {

/// A moving view spreads the search for occluders over several frames. A view that has just come
/// to rest does all of it, so that it soon settles.
enum class Search : std::uint8_t { spread, thorough };

/// What the last frames kept.
struct Turnover {
    std::size_t kept = 0;
    float arrivals = 0;  ///< The share of it that was new, smoothed.
};

/// How hard one frame looks, from what drawing costs the host and from how fast the picture
/// changes. All of it trades time against tightness, never against safety.
struct Effort {
    /// In one list.
    static constexpr std::size_t most_polygons = 1 << 16;

    Effort(const FrameView& frame, Search search, const Turnover& turnover) noexcept;

    /// An instance that stays in view repeats the test of its faces once in so many frames.
    [[nodiscard]] std::uint32_t test_period(std::uint32_t triangles) const noexcept {
        return 8U >> (int{triangles >= test_steps[0]} + int{triangles >= test_steps[1]} +
                      int{triangles >= test_steps[2]});
    }

    /// Of hiding an instance. It is about 1 for a usual one.
    [[nodiscard]] float worth_of(std::uint32_t triangles) const noexcept {
        return draw_worth + triangle_worth * static_cast<float>(triangles);
    }

    bool thorough;
    Detail detail;
    /// What lies in front of a newcomer gets a whole trial, and not only one of its large polygons.
    bool retries_all;

    float draw_worth, triangle_worth;
    /// As in `PolygonQuery`.
    float large_pixels, least_pixels, least_worth, least_gain;
    /// A polygon is replayed while it covers this many pixels.
    float replayed_pixels;

    /// The frames in which each visible instance gets one trial. It is a power of two.
    std::uint32_t trial_period;
    std::size_t most_trials;  ///< Polygons in a frame.

    /// With each of these numbers of triangles, the period of the test halves.
    std::array<std::uint32_t, 3> test_steps;
};

}  // namespace sightline
