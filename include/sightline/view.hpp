#pragma once

#include <cstdint>
#include <span>

#include "sightline/geometry.hpp"

namespace sightline {

enum class DepthRange : std::uint8_t {
    zero_to_one,       ///< Vulkan, Direct3D, Metal, and OpenGL with clip control.
    minus_one_to_one,  ///< OpenGL's default.
};

/// How the host's clip space reaches its target.
struct ClipConvention {
    DepthRange depth_range = DepthRange::zero_to_one;
    /// The near plane maps to the greatest depth, and the depth test keeps greater values.
    bool reversed_depth = false;
    /// Clip-space y = +1 lands in the target's row 0, as in Direct3D, Metal, and Vulkan with a
    /// negative viewport height. In OpenGL and plain Vulkan y = -1 does.
    bool flipped_y = false;
};

/// Pixels of the target, from its row 0 and column 0. An empty viewport sees nothing.
struct Viewport {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

/// A triangle abc faces the side that (b - a) x (c - a) points to, in its mesh's own space. The
/// host is taken to flip its winding for mirrored instances and mirrored views.
enum class CulledFaces : std::uint8_t { none, back, front };

/// A camera, exactly as the host draws with it:
///
///     clip = projection * view * (world - origin)
///
/// Any invertible projection works: perspective, orthographic, infinite, off-axis, oblique or
/// jittered.
struct View {
    Matrix4 view = identity_matrix;
    Matrix4 projection = identity_matrix;
    Viewport viewport{};
    ClipConvention clip{};

    /// Keep it near the eye when the eye is far from zero. Culling allows for the rounding of a
    /// host that works in floats relative to this point, so a distant origin culls less tightly.
    DVec3 origin{};

    /// World space, at most `limits::clip_planes`. Read only during a call that takes the view.
    std::span<const Plane> clip_planes{};

    /// An instance is drawn if it shares a bit with this.
    std::uint32_t layers = ~0U;

    /// What the host's rasteriser discards, on instances that are not two-sided.
    CulledFaces culled_faces = CulledFaces::back;

    /// How far polygon offset or a shader may pull a surface toward the eye, in world units.
    float depth_tolerance = 0;

    /// Per pixel of the host's target.
    std::uint32_t samples = 1;

    /// The coarsest level of detail whose error projects to at most this many pixels is drawn.
    float level_error_pixels = 1;

    /// Off for a host that clamps depth, as into a shadow map, and so draws before the near plane.
    bool near_plane = true;

    /// Off to cull by the frustum alone.
    bool occlusion = true;

    /// Lossy: drops instances that project to less than this width and height, in pixels.
    float min_pixels = 0;
};

}  // namespace sightline
