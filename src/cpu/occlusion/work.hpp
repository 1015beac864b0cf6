#pragma once

#include <cstdint>

namespace sightline {

/// What one view's occlusion did in a frame.
struct Work {
    std::uint32_t rectangles = 0;  ///< Of nodes and instances, tested against the blocks.
    std::uint32_t faces = 0;       ///< Boxes tested against the polygons.
    std::uint32_t occluders = 0;   ///< Looked at for polygons to try.
    std::uint32_t polygons = 0;    ///< Drawn,
    std::uint32_t strips = 0;      ///< across this many strips in all.

    /// Roughly, on one core of a recent desktop.
    [[nodiscard]] double nanoseconds() const noexcept {
        return 2000 + 12.0 * rectangles + 200.0 * faces + 120.0 * occluders + 170.0 * polygons +
               75.0 * strips;
    }
};

}  // namespace sightline
