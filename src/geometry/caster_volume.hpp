#pragma once

#include <array>
#include <cstdint>
#include <glm/vec4.hpp>
#include <optional>

#include "geometry/light_reach.hpp"
#include "geometry/shadow_column.h"
#include "sightline/view.hpp"

namespace sightline {

struct ViewSetup;

/// Where, within a shadow view's frustum, a caster can change what is read from the map.
struct CasterVolume {
    static constexpr std::uint32_t max_planes = 12;

    /// `reach`, which there must be, for what draws this many pixels beyond its bounds.
    [[nodiscard]] LightReach reach_with_margin(double pixels) const noexcept;

    /// Whether the two hold the same casters.
    bool operator==(const CasterVolume& other) const noexcept {
        return planes == other.planes && plane_count == other.plane_count && reach == other.reach;
    }

    /// Around what the readers see, swept toward the light. Like `ViewSetup::planes`.
    std::array<glm::dvec4, max_planes> planes{};
    /// Adding this many times the view's w to a plane moves it out by one pixel of the map.
    std::array<double, max_planes> w_per_pixel{};
    std::uint32_t plane_count = 0;

    /// With the filter and the offsets.
    std::optional<LightReach> reach{};
    /// A pixel along both x and y moves a point at most this far, where the view's w is 1.
    double pixel_span = 0;
    /// The view's w at the apex of `reach`, and the most that it rises over one unit.
    double w_at_apex = 0;
    double w_slope = 0;

    /// The host asked for the test against the readers' depth, and the map's projection allows it.
    bool tests_readers = false;
    columns::ColumnLight light{};
};

/// How far from a receiver the host may look it up, before filtering: `distance + per_w * w`, where
/// w is that of the point that is looked up.
struct LookupOffset {
    LookupOffset(const View& map, const ShadowDesc& shadow, const ViewSetup& setup) noexcept;

    double distance = 0;
    double per_w = 0;  ///< Infinite if the map is so coarse that there is no bound.
    double pixel_span = 0;
};

/// From where a point is looked up to the farthest point of a caster that can change the result, in
/// pixels: the filter, then the rest of a texel, and the rasteriser's snapping.
inline double filter_pixels(const ShadowDesc& shadow) noexcept {
    return shadow.filter_texels + 1.0;
}

std::optional<Error> find_shadow_fault(const ShadowDesc& shadow) noexcept;

/// None if the light has no `reach`.
std::optional<ConeVolume> cone_of(const ShadowDesc& shadow) noexcept;

/// The part of the volume that needs no readers, for a checked view.
CasterVolume casters_in_reach(const View& map, const ShadowDesc& shadow,
                              const ViewSetup& setup) noexcept;

}  // namespace sightline
