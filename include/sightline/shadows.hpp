#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "sightline/geometry.hpp"
#include "sightline/result.hpp"
#include "sightline/view.hpp"

// Makes the views of shadow maps, to cull in one call with the cameras that read them.
//
//     const std::array<std::uint32_t, 1> readers{0};
//     const ShadowMapDesc map{.texels = 2048, .shadow = {.readers = readers, .filter_texels = 2}};
//     std::array<Cascade, 4> cascades;
//     fit_cascades(camera, {.direction = sun, .distance = 200}, map, cascades);
//     std::vector<View> views{camera};
//     for (const Cascade& cascade : cascades) views.push_back(cascade.view);
//
// Each view is right-handed, has occlusion off, and takes its levels of detail from its first
// reader. Change what you like before you cull and draw with it.

namespace sightline {

struct ShadowMapDesc {
    std::uint32_t texels = 1024;  ///< Along each side.
    ClipConvention clip{};
    /// Copied to each view, which so refers to the same `readers`. A cascade gets its splits as the
    /// first two `receiver_planes`, and a light's view gets its `reach`.
    ShadowDesc shadow{};
    /// What the matrices are relative to. Without it, a cascade has the camera's `origin`, and a
    /// light's view has the light's position.
    std::optional<DVec3> origin{};
};

/// Distances are in world units along the camera's line of sight: -z in a right-handed view space.
struct CascadeDesc {
    Vec3 direction{0, -1, 0};  ///< The way that the light travels. Of any length but 0.
    /// Where shadows end, if that is before the camera's far plane.
    float distance = std::numeric_limits<float>::infinity();
    /// Mixes even splits, at 0, with logarithmic ones, at 1. An orthographic camera's are even.
    float logarithmic_share = 0.75F;
    /// Your own `Cascade::end` for each cascade, ascending. They replace the two fields above.
    std::span<const float> ends{};
    /// The last share of each cascade, from 0 to 1, in which the host also reads the next.
    float blend = 0;
    /// Moves each near plane this far toward the light, for a host that cannot clamp depth.
    float caster_distance = 0;
};

struct Cascade {
    /// Its `near_plane` is off: draw it with depth clamping.
    View view{};
    /// The host may read it for points from `begin` to `end`. It blends with the one before from
    /// `begin` to that one's `end`.
    float begin = 0;
    float end = 0;
    float texel_width = 0;  ///< In world units.
};

/// Fits as many cascades as `cascades` holds around slices of any camera's view, with room for the
/// filter and the offsets. Texels keep their size and their place in the world while the camera
/// moves and turns, so shadows do not shimmer; give it the camera without its jitter.
Result<void> fit_cascades(const View& camera, const CascadeDesc& desc, const ShadowMapDesc& map,
                          std::span<Cascade> cascades) noexcept;

/// For the maps of point and spot lights. Their far plane lies just past the range, if there is
/// one.
struct LightMapDesc {
    float near_distance = 0.05F;
    /// Each face of a cube sees this many texels past its 90 degrees, for a host that keeps faces
    /// apart and filters within one. Leave it 0 for a cube map. A spot's view finds its own.
    float border_texels = 0;
};

/// The faces toward +X, -X, +Y, -Y, +Z and -Z, with their texels where a cube map has them. With
/// `flipped_y` that makes them mirrored views.
Result<std::array<View, 6>> fit_cube_views(const SphereVolume& light, const ShadowMapDesc& map,
                                           const LightMapDesc& desc = {}) noexcept;

/// For a spot light that is too wide for one view. A face outside the cone lists nothing.
Result<std::array<View, 6>> fit_cube_views(const ConeVolume& light, const ShadowMapDesc& map,
                                           const LightMapDesc& desc = {}) noexcept;

/// The widest half-angle that `fit_spot_view` takes, in radians: about 80 degrees.
inline constexpr float widest_spot_view = 1.4F;

/// One view around the cone, with room for the filter.
Result<View> fit_spot_view(const ConeVolume& light, const ShadowMapDesc& map,
                           const LightMapDesc& desc = {}) noexcept;

}  // namespace sightline
