#include "renderer/shader_inputs.hpp"

#include <algorithm>
#include <bit>
#include <glm/ext/matrix_transform.hpp>
#include <glm/packing.hpp>
#include <limits>

#include "renderer/errors.hpp"
#include "renderer/matrices.hpp"

namespace sightline::tools {
namespace {

struct SplitDouble {
    float high;
    float low;
};

SplitDouble split(double value) {
    // Masked, not rounded: the vectoriser of GCC 12 drops a round trip through float.
    constexpr int extra_bits =
        std::numeric_limits<double>::digits - std::numeric_limits<float>::digits;
    const auto high =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> extra_bits << extra_bits);
    return {static_cast<float>(high), static_cast<float>(value - high)};
}

float drawn_alpha(const Material& material, Topology topology, bool see_through) {
    constexpr float without_texture = 0.6F;  // The holes of a mask are in images that we skip.
    constexpr float clear_glass = 0.25F;
    constexpr float ghost = 0.35F;
    if (topology != Topology::triangles) return 1;
    if (material.opacity == Opacity::opaque) return see_through ? ghost : 1;
    if (material.opacity == Opacity::masked) return without_texture;
    if (material.opacity == Opacity::transmissive) return clear_glass;
    return material.colour[3];
}

/// With y = -1 in row 0.
glm::dmat4 upright_clip_matrix(const View& view) {
    return to_doubles(with_unflipped_y(view).projection) * to_doubles(view.view);
}

/// Likewise, and with depths from 0 to 1.
glm::dmat4 clip_matrix(const View& view) {
    glm::dmat4 to_depth(1);
    if (view.clip.depth_range == DepthRange::minus_one_to_one)
        to_depth[2][2] = to_depth[3][2] = 0.5;
    return to_depth * upright_clip_matrix(view);
}

glm::dmat4 clip_to_pixel(const Viewport& viewport) {
    const glm::dvec3 half(viewport.width / 2.0, viewport.height / 2.0, 1);
    const glm::dvec3 centre(viewport.x + half.x, viewport.y + half.y, 0);
    return glm::scale(glm::translate(glm::dmat4(1), centre), half);
}

Vec4 rounded(const glm::dvec4& vector) {
    const glm::vec4 floats(vector);
    return {floats.x, floats.y, floats.z, floats.w};
}

Vec4 relative_to(const DVec3& origin, const Plane& plane) {
    const glm::dvec3 normal = glm::make_vec3(plane.normal.data());
    const double length = glm::length(normal);
    const double offset = plane.offset + glm::dot(normal, glm::make_vec3(origin.data()));
    return rounded(glm::dvec4(normal, offset) / (length > 0 ? length : 1));
}

}  // namespace

InstanceRecord make_record(const Model& model, std::uint32_t id, bool see_through) {
    const ModelInstance& instance = model.instances[id];
    const auto& basis = instance.transform.basis;
    InstanceRecord record;
    for (std::size_t row = 0; row < 3; ++row) {
        const SplitDouble position = split(instance.transform.position[row]);
        record.rows[row] = {basis[row], basis[3 + row], basis[6 + row], position.high};
        record.position_low[row] = position.low;
    }
    const Material& material = model.materials[instance.material];
    const glm::vec3 linear = glm::max(glm::make_vec3(material.colour.data()), 0.0F);
    record.colour = glm::packUnorm4x8(
        {glm::sqrt(linear),
         drawn_alpha(material, model.geometries[instance.geometry].topology, see_through)});
    return record;
}

ViewUniforms make_view_uniforms(const View& view, bool can_clip_from_minus_one,
                                std::optional<std::uint32_t> lost_id) {
    if (view.clip_planes.size() > limits::clip_planes) {
        throw LibraryError(
            ErrorCode::limit,
            "a view's limit is " + std::to_string(limits::clip_planes) + " clip planes");
    }
    const glm::dmat4 to_clip = clip_matrix(view);
    ViewUniforms uniforms{
        .to_clip = to_floats(can_clip_from_minus_one ? upright_clip_matrix(view) : to_clip),
        .lost_id = lost_id.value_or(~0U)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const SplitDouble origin = split(view.origin[axis]);
        uniforms.origin_high[axis] = origin.high;
        uniforms.origin_low[axis] = origin.low;
    }
    uniforms.clip_planes.fill({0, 0, 0, 1});
    std::ranges::transform(view.clip_planes, uniforms.clip_planes.begin(),
                           [&](const Plane& plane) { return relative_to(view.origin, plane); });
    if (!view.near_plane) {
        const glm::dmat4 rows = glm::transpose(to_clip);
        uniforms.clip_planes.back() =
            rounded(view.clip.reversed_depth ? rows[2] : rows[3] - rows[2]);
    }
    return uniforms;
}

ShadowMapUniforms make_map_uniforms(const View& view, std::optional<float> blend_width) {
    const auto texels = static_cast<float>(view.viewport.width);
    ShadowMapUniforms uniforms{
        .to_clip = to_floats(clip_matrix(view)),
        .corner = {static_cast<float>(view.viewport.x), static_cast<float>(view.viewport.y)},
        .texels = texels,
        .texel_width = 2 / (texels * std::abs(view.projection[0]))};
    if (blend_width && view.shadow) {
        uniforms.end_plane = relative_to(view.origin, view.shadow->receiver_planes[1]);
        for (float& term : uniforms.end_plane) term /= *blend_width;
    }
    return uniforms;
}

FrameUniforms make_frame_uniforms(const View& camera, float haze_distance) {
    const Viewport& viewport = camera.viewport;
    return {.from_pixel = to_floats(glm::inverse(clip_to_pixel(viewport) * clip_matrix(camera))),
            .viewport = {viewport.x, viewport.y, viewport.width, viewport.height},
            .haze_distance = haze_distance,
            .near_depth = camera.clip.reversed_depth ? 1.0F : 0.0F,
            .samples = camera.samples};
}

bool front_is_clockwise(const View& view) {
    // A right-handed camera has a negative determinant, and shows fronts clockwise with y down.
    // Mirroring the view and reversing depth each change one of those signs.
    return (glm::determinant(clip_matrix(view)) < 0) != view.clip.reversed_depth;
}

View with_depth_from_minus_one(View view) {
    if (view.clip.depth_range == DepthRange::minus_one_to_one) return view;
    view.clip.depth_range = DepthRange::minus_one_to_one;
    for (std::size_t z = 2; z < view.projection.size(); z += 4) {
        view.projection[z] = 2 * view.projection[z] - view.projection[z + 1];
    }
    return view;
}

View with_unflipped_y(View view) {
    if (!view.clip.flipped_y) return view;
    view.clip.flipped_y = false;
    for (std::size_t y = 1; y < view.projection.size(); y += 4) view.projection[y] *= -1;
    return view;
}

}  // namespace sightline::tools
