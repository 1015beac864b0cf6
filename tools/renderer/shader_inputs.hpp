#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "loader/model.hpp"
#include "sightline/limits.hpp"
#include "sightline/view.hpp"

namespace sightline::tools {

using Vec4 = std::array<float, 4>;

/// Four texels of `instances` in shaders/inputs.glsl. A position is the sum of two floats, so that
/// subtracting the view's origin from it is exact far from zero.
struct InstanceRecord {
    std::array<Vec4, 3> rows{};  ///< Of the basis, each followed by the position's high part.
    Vec3 position_low{};
    std::uint32_t colour = 0;  ///< The square roots of linear RGB, and alpha, in 8 bits each.
};

InstanceRecord make_record(const Model& model, std::uint32_t id);

/// The block `frame` of shaders/inputs.glsl.
struct FrameUniforms {
    Matrix4 to_clip{};     ///< From the view's origin, to depths of 0 to 1.
    Matrix4 from_pixel{};  ///< From a position in the target and its depth.
    Vec4 origin_high{};
    Vec4 origin_low{};
    /// The view's, then its far plane, which depth clamping would otherwise switch off.
    std::array<Vec4, limits::clip_planes + 1> clip_planes{};
    std::array<std::uint32_t, 4> viewport{};
    std::uint32_t samples = 1;
    std::uint32_t lost_id = ~0U;
    float haze_distance = 0;
    float near_depth = 0;
};

FrameUniforms make_uniforms(const View& view, float haze_distance,
                            std::optional<std::uint32_t> lost_id);

/// Whether an unmirrored triangle that faces the eye runs clockwise, with row 0 on top.
bool front_is_clockwise(const View& view);

}  // namespace sightline::tools
