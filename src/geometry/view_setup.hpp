#pragma once

#include <array>
#include <cstdint>
#include <glm/mat4x4.hpp>
#include <span>

#include "geometry/caster_volume.hpp"
#include "geometry/layer_mask.hpp"
#include "geometry/target_facts.hpp"
#include "sightline/limits.hpp"
#include "sightline/result.hpp"
#include "sightline/view.hpp"

namespace sightline {

/// A host's vertex may land this far from its exact place, for each unit of the coordinates that
/// went into it: a few roundings of a float.
inline constexpr double host_rounding = 0x1p-21;

/// How far a rasteriser may move a vertex, in pixels. Vulkan and OpenGL promise 4 sub-pixel bits.
inline constexpr double snap_pixels = 1.0 / 16;

/// How a view chooses levels of detail: by its own eye, or by that of its `levels_from`.
struct LevelRule {
    glm::dvec3 origin{};
    glm::dvec4 w_row{};      ///< Gives the eye's w of a point relative to `origin`.
    double error_per_w = 0;  ///< The error that may be drawn where w is 1, in world units.
    /// Relative to `origin`: where distances start. A parallel view's is that of its view matrix.
    glm::dvec3 eye{};

    bool operator==(const LevelRule&) const = default;
};

/// A checked View in one convention, which is all that the cullers see of projections.
struct ViewSetup {
    /// From world minus `View::origin` to (x, y, n, w). x/w and y/w are pixels from the viewport's
    /// first column and row. n/w is the nearness: 1 on the near plane and 0 on the far one.
    glm::dmat4 to_screen{};

    /// Relative to `View::origin`, with unit normals that point inward: the four sides, the near
    /// and far planes where there are any, then the clip planes.
    std::array<glm::dvec4, 6 + limits::clip_planes> planes{};
    std::uint32_t plane_count = 0;
    std::uint32_t first_clip_plane = 0;

    /// Relative to `View::origin`. A point with w = 1, or for a parallel projection the unit
    /// direction toward the viewer with w = 0.
    glm::dvec4 eye{};

    /// The size of the coordinates in the view's own matrices. A host's vertex at p, relative to
    /// the origin, may be off by `host_rounding * (|p| + magnitude)`.
    double magnitude = 0;

    /// A length l at a point whose w is `w` covers at most about `l * pixels_per_unit / w` pixels.
    double pixels_per_unit = 0;

    /// None for an empty viewport, or for a shadow map that its readers see nothing of.
    LayerMask layers = 0;

    LevelRule levels{};

    /// Read these, and never the fields of the View that they come from.
    TargetFacts target{};

    /// It holds everything, unless this is a shadow view.
    CasterVolume casters{};
};

/// For uses of a view's volume alone, which need no viewport.
View with_any_viewport(View view) noexcept;

/// Fails, naming the field, for a view that no host could mean, or one past a limit. It leaves out
/// `ShadowDesc::readers` and `View::levels_from`, which need the rest of the call.
Result<ViewSetup> set_up_view(const View& view) noexcept;

/// One view of a call, with all that it takes from the others.
Result<ViewSetup> set_up_view(std::span<const View> views, std::size_t index) noexcept;

}  // namespace sightline
