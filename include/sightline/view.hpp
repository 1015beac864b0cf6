#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>

#include "sightline/geometry.hpp"
#include "sightline/limits.hpp"

namespace sightline {

enum class DepthRange : std::uint8_t {
    zero_to_one,       ///< Vulkan, Direct3D, Metal, and OpenGL with clip control.
    minus_one_to_one,  ///< OpenGL's default.
    /// Culling is right for both. Where the library writes depths or matrices, it uses 0 to 1.
    unstated,
};

/// How the host's clip space reaches its target.
struct ClipConvention {
    DepthRange depth_range = DepthRange::unstated;
    /// The near plane maps to the greatest depth, and the depth test keeps greater values. A
    /// perspective projection shows this by itself; with an orthographic one it must be stated.
    bool reversed_depth = false;
    /// Clip-space y = +1 lands in the target's row 0, as in Direct3D, Metal, and Vulkan with a
    /// negative viewport height. In OpenGL and plain Vulkan y = -1 does.
    bool flipped_y = false;
};

/// Each API's own convention: `view.clip = conventions::opengl`. Set `reversed_depth` afterwards.
namespace conventions {
inline constexpr ClipConvention opengl{DepthRange::minus_one_to_one};  ///< And WebGL.
inline constexpr ClipConvention vulkan{DepthRange::zero_to_one};
inline constexpr ClipConvention direct3d{.depth_range = DepthRange::zero_to_one, .flipped_y = true};
inline constexpr ClipConvention metal = direct3d;
inline constexpr ClipConvention webgpu = direct3d;
}  // namespace conventions

/// Pixels of the target, from its row 0 and column 0. An empty viewport sees nothing.
struct Viewport {
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    /// The width and the height in a `View` that was given none, which the cullers refuse.
    static constexpr std::uint32_t unstated = ~0U;
};

/// A triangle abc faces the side that (b - a) x (c - a) points to, in its mesh's own space. From
/// there it looks anticlockwise in a right-handed world, and clockwise in a left-handed one. The
/// host is taken to flip its winding for mirrored views.
enum class CulledFaces : std::uint8_t {
    none,
    back,
    front,
    unstated,  ///< `none` or `back`: back faces are kept, and hide nothing.
};

/// Makes a view a shadow map's. It then lists the instances that cast shadows. `shadows.hpp` makes
/// such views.
struct ShadowDesc {
    /// The views of the same call that read the map, by index. A caster is dropped if its shadow
    /// falls on nothing that they can see. Leave it empty for a map that is kept for later frames.
    std::span<const std::uint32_t> readers{};

    /// The readers use the map only for points inside these world-space planes, such as a cascade's
    /// two splits, with its blend. A plane of zeros keeps every point.
    std::array<Plane, limits::receiver_planes> receiver_planes{};

    /// How far from a point's place in the map the host's filter can reach, along x and along y.
    float filter_texels = 0;

    /// How far the host may move a point before it looks it up, in world units: its normal offset.
    float receiver_offset = 0;

    /// Likewise, and in addition, in widths of a texel at the point's distance from the light.
    float receiver_offset_texels = 0;

    /// What a point or a spot light reaches. Nothing outside it casts a shadow.
    std::variant<std::monostate, SphereVolume, ConeVolume> reach{};

    /// Also drops casters whose shadows fall only on what the readers' occlusion hides. On the GPU
    /// the view then has a late list, like one with occlusion, but needs no depth of its own.
    bool by_readers_depth = false;
};

/// A camera, exactly as the host draws with it:
///
///     clip = projection * view * (world - origin)
///
/// Any invertible projection works: perspective, orthographic, infinite, off-axis, oblique or
/// jittered. Only the matrices and the viewport are needed; stating more makes culling tighter. Its
/// spans are read only during a call that takes the view.
struct View {
    Matrix4 view = identity_matrix;        ///< World to eye. It holds no perspective.
    Matrix4 projection = identity_matrix;  ///< It may include the view matrix.
    Viewport viewport{.width = Viewport::unstated, .height = Viewport::unstated};
    ClipConvention clip{};

    /// Keep it near the eye when the eye is far from zero. Culling allows for the rounding of a
    /// host that works in floats relative to this point, so a distant origin culls less tightly.
    DVec3 origin{};

    /// World space, at most `limits::clip_planes`.
    std::span<const Plane> clip_planes{};

    /// An instance is drawn if it shares a bit with this.
    std::uint32_t layers = ~0U;

    /// What the host's rasteriser discards, on instances that are not two-sided.
    CulledFaces culled_faces = CulledFaces::unstated;

    /// How far polygon offset or a shader may move a surface toward the eye or away from it, in
    /// world units.
    float depth_tolerance = 0;

    /// Per pixel of the host's target, or 0 for any number. Vulkan cannot tell an image's samples,
    /// so its culler takes 0 as 1.
    std::uint32_t samples = 0;

    /// The coarsest level of detail whose error projects to at most this many pixels is drawn.
    float level_error_pixels = 1;

    /// Off for a host that clamps depth, as into a shadow map, and so draws before the near plane.
    bool near_plane = true;

    /// Off to cull by the frustum alone.
    bool occlusion = true;

    /// Lossy: drops instances that project to less than this width and height, in pixels.
    float min_pixels = 0;

    std::optional<ShadowDesc> shadow{};

    /// The view of the same call whose levels of detail this one draws, so that a shadow matches
    /// its caster.
    std::optional<std::uint32_t> levels_from{};

    /// For a pass with fewer pipelines: on the GPU, bucket b is listed as `bucket_groups[b]`, and
    /// buckets past the end as themselves.
    std::span<const std::uint32_t> bucket_groups{};

    /// Off for a host that keeps one front face for all instances. Where the transform mirrors, it
    /// then culls the other side.
    bool flips_mirrored = true;
};

}  // namespace sightline
