#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "loader/model.hpp"
#include "sightline/limits.hpp"
#include "sightline/view.hpp"

namespace sightline::tools {

using Vec4 = std::array<float, 4>;

// As in shaders/inputs.glsl.
inline constexpr std::uint32_t clip_plane_count = limits::clip_planes + 1;
inline constexpr std::uint32_t cascade_count = 4;
inline constexpr std::uint32_t shadowed_light_count = 8;

/// Four texels of `instances`. A position is the sum of two floats, so that subtracting the view's
/// origin from it is exact far from zero.
struct InstanceRecord {
    std::array<Vec4, 3> rows{};  ///< Of the basis, each followed by the position's high part.
    Vec3 position_low{};
    std::uint32_t colour = 0;  ///< The square roots of linear RGB, and alpha, in 8 bits each.
};

/// `see_through` is the flag of the instance, which may be set whatever its material.
InstanceRecord make_record(const Model& model, std::uint32_t id, bool see_through);

/// Four texels of `lights` in shaders/light_list.glsl. Angles are squared chords of the unit
/// sphere.
struct LightRecord {
    Vec3 position{};  ///< From the camera's origin.
    float range_squared = 0;
    Vec3 direction{};
    float outer_angle = 0;
    Vec3 colour{};
    float spot_scale = 0;  ///< 1 over the difference between the outer and the inner angle.
    float is_directional = 0;
    float least_distance_squared = 0;  ///< Nearer than that, it gets no brighter.
    float shadow_slot = -1;            ///< In `FrameUniforms::shadowed_lights`.
    float unused = 0;
};

/// The block `view`: what places vertices, for the camera or a shadow map.
struct ViewUniforms {
    Matrix4 to_clip{};  ///< From the view's origin, with y = -1 in row 0.
    Vec4 origin_high{};
    Vec4 origin_low{};
    /// The view's, then its far plane, which depth clamping would otherwise switch off.
    std::array<Vec4, clip_plane_count> clip_planes{};
    std::uint32_t lost_id = ~0U;
    std::array<std::uint32_t, 11> unused{};
};
static_assert(sizeof(ViewUniforms) == 256,
              "the most that a device can ask offsets to be aligned to");

/// Depths run from 0 to 1, unless the view's run from -1 and `can_clip_from_minus_one`.
ViewUniforms make_view_uniforms(const View& view, bool can_clip_from_minus_one,
                                std::optional<std::uint32_t> lost_id);

struct ShadowMapUniforms {
    Matrix4 to_clip{};  ///< With y = -1 in row 0, and depths of 0 to 1.
    /// Of a cascade: how far a point is before its end, in widths of its blend with the next.
    Vec4 end_plane{};
    std::array<float, 2> corner{};  ///< In the atlas.
    float texels = 0;               ///< Along a side. 0 for a map that is not there.
    float texel_width = 0;          ///< In the world, where w is 1.
};

/// `blend_width` is that of a cascade, in world units. The view's origin must be the camera's.
ShadowMapUniforms make_map_uniforms(const View& view, std::optional<float> blend_width);

struct ShadowedLight {
    std::uint32_t record = 0;
    std::uint32_t first_map = 0;
    std::uint32_t map_count = 0;
    std::uint32_t unused = 0;
};

/// The block `frame`: what shades the camera's picture.
struct FrameUniforms {
    Matrix4 from_pixel{};  ///< From a position in the target and its depth.
    std::array<std::uint32_t, 4> viewport{};
    Vec3 to_sun{};
    float dusk = 0;  ///< 1 to darken the sky, so that the model's lights show.
    Vec3 sunlight{};
    float haze_distance = 0;
    float near_depth = 0;
    std::uint32_t samples = 1;
    std::uint32_t light_count = 0;
    std::uint32_t lights_are_clustered = 0;
    std::array<ShadowedLight, shadowed_light_count> shadowed_lights{};
    std::array<ShadowMapUniforms, cascade_count + 6 * shadowed_light_count> maps{};
};

/// With no sun, lights or shadows yet.
FrameUniforms make_frame_uniforms(const View& camera, float haze_distance);

/// Whether an unmirrored triangle that faces the eye runs clockwise, with row 0 on top.
bool front_is_clockwise(const View& view);

/// Each gives the same picture in another convention.
View with_depth_from_minus_one(View view);
View with_unflipped_y(View view);

}  // namespace sightline::tools
