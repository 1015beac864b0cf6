#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "geometry/planes.hpp"
#include "geometry/view_setup.hpp"
#include "sightline/shadows.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

using Reach = decltype(ShadowDesc::reach);

void require(bool holds, const char* message) {
    if (!holds) throw Error(ErrorCode::invalid_argument, message);
}

void check_map(const ShadowMapDesc& map) {
    if (map.texels > limits::pixels) {
        throw make_error(ErrorCode::limit, "a map of %u texels a side is past the limit of %u",
                         map.texels, limits::pixels);
    }
    if (const std::optional<Error> fault = find_shadow_fault(map.shadow)) throw Error(*fault);
}

/// How much wider a map is than the part of it that a border leaves.
double with_border(const ShadowMapDesc& map, double border_texels) {
    const double inner = map.texels - 2 * border_texels;
    require(inner >= 1, "the map has too few texels for its filter, offsets and border");
    return map.texels / inner;
}

double border_for_lookups(const ShadowMapDesc& map) {
    return filter_pixels(map.shadow) + map.shadow.receiver_offset_texels;
}

/// Its columns are a view's right, up and back. Floats hold them exactly, so that the matrix that
/// the host gets puts a distant point where the doubles did.
glm::dmat3 axes_toward(const glm::dvec3& forward) {
    const glm::dvec3 up = std::abs(forward.y) < 0.99 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, -1);
    const glm::dvec3 right = glm::normalize(glm::cross(forward, up));
    glm::dmat3 axes(right, glm::cross(right, forward), -forward);
    for (int axis = 0; axis < 3; ++axis) axes[axis] = glm::round(axes[axis] * 0x1p24) * 0x1p-24;
    return axes;
}

/// From a view's space to clip space: `scale` for x and y, and the rows that give nearness and w.
glm::dmat4 projection_of(const glm::dvec2& scale, const glm::dvec4& nearness, const glm::dvec4& w,
                         const ClipConvention& clip) {
    const glm::dvec4 depth = clip.reversed_depth ? nearness : w - nearness;
    const glm::dvec4 z = clip.depth_range == DepthRange::minus_one_to_one ? depth * 2.0 - w : depth;
    return glm::transpose(glm::dmat4({scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, z, w));
}

/// `origin_in_view` is where the origin lies in the view's space.
View map_view(const ShadowMapDesc& map, const DVec3& origin, const glm::dmat3& axes,
              const glm::dvec3& origin_in_view, const glm::dmat4& projection) {
    View view{.viewport = {0, 0, map.texels, map.texels},
              .clip = map.clip,
              .origin = origin,
              .occlusion = false,
              .shadow = map.shadow};
    glm::dmat4 to_eye(glm::transpose(axes));
    to_eye[3] = {origin_in_view, 1};
    const auto to_float = [](double value) { return static_cast<float>(value); };
    std::ranges::transform(std::span(&to_eye[0].x, 16), view.view.begin(), to_float);
    std::ranges::transform(std::span(&projection[0].x, 16), view.projection.begin(), to_float);
    if (!map.shadow.readers.empty()) view.levels_from = map.shadow.readers[0];
    value_or_throw(set_up_view(view));
    return view;
}

/// The four edges of a camera's view, relative to its origin.
class CameraEdges {
public:
    CameraEdges(const View& camera, const ViewSetup& setup) : parallel_(setup.eye.w == 0) {
        const glm::dmat4 to_world = glm::inverse(setup.to_screen);
        const glm::dvec3 forward = parallel_
                                       ? -glm::dvec3(setup.eye)
                                       : glm::normalize(glm::dvec3(glm::row(setup.to_screen, 3)));
        const glm::dvec3 eye(parallel_
                                 ? glm::inverse(glm::dmat4(glm::make_mat4(camera.view.data())))[3]
                                 : setup.eye);
        depth = {forward, -glm::dot(forward, eye)};
        const glm::dvec2 size(std::max(camera.viewport.width, 1U),
                              std::max(camera.viewport.height, 1U));
        for (int corner = 0; corner < 4; ++corner) {
            const glm::dvec2 pixel = size * glm::dvec2(corner & 1, corner >> 1);
            const glm::dvec4 first = to_world * glm::dvec4(pixel, 1, 1);
            const glm::dvec4 last = to_world * glm::dvec4(pixel, 0, 1);
            const auto distance_of = [&](const glm::dvec4& point) {
                return point.w > 0 ? glm::dot(depth, point) / point.w : HUGE_VAL;
            };
            near_distance = std::min(near_distance, distance_of(first));
            far_distance = std::max(far_distance, distance_of(last));
            const glm::dvec3 way = parallel_ ? forward : glm::dvec3(first) - eye * first.w;
            steps_[corner] = way / glm::dot(way, forward);
            starts_[corner] =
                parallel_ ? glm::dvec3(first) / first.w - forward * distance_of(first) : eye;
        }
    }

    /// The centre and radius of a sphere around a slice. It is the smallest for a centred view.
    [[nodiscard]] glm::dvec4 sphere_around(double begin, double end) const {
        std::array<glm::dvec3, 2> middles{};
        std::array<double, 2> radii{};
        for (int side = 0; side < 2; ++side) {
            const double distance = side == 0 ? begin : end;
            middles[side] = (at(0, distance) + at(3, distance)) * 0.5;
            radii[side] = farthest_corner(middles[side], distance);
        }
        const glm::dvec3 axis = middles[1] - middles[0];
        const double along =
            0.5 + (radii[1] * radii[1] - radii[0] * radii[0]) / (2 * glm::dot(axis, axis));
        const glm::dvec3 centre = middles[0] + axis * std::min(along, 1.0);
        return {centre, std::max(farthest_corner(centre, begin), farthest_corner(centre, end))};
    }

    [[nodiscard]] bool is_parallel() const { return parallel_; }

    glm::dvec4 depth{};  ///< Gives a point's distance along the line of sight.
    double near_distance = HUGE_VAL;
    double far_distance = -HUGE_VAL;

private:
    [[nodiscard]] glm::dvec3 at(int corner, double distance) const {
        return starts_[corner] + steps_[corner] * distance;
    }
    [[nodiscard]] double farthest_corner(const glm::dvec3& point, double distance) const {
        double most = 0;
        for (int corner = 0; corner < 4; ++corner) {
            most = std::max(most, glm::distance(point, at(corner, distance)));
        }
        return most;
    }

    bool parallel_;
    std::array<glm::dvec3, 4> starts_{};
    std::array<glm::dvec3, 4> steps_{};
};

float end_of_cascade(const CameraEdges& edges, const CascadeDesc& desc, std::size_t index,
                     std::size_t count) {
    if (!desc.ends.empty()) return desc.ends[index];
    const double first = edges.near_distance;
    const double last = std::min(double{desc.distance}, edges.far_distance);
    require(std::isfinite(last), "the camera has no far plane, so the cascades need a distance");
    const double share = static_cast<double>(index + 1) / static_cast<double>(count);
    const double even = std::lerp(first, last, share);
    if (edges.is_parallel()) return static_cast<float>(even);
    return static_cast<float>(
        std::lerp(even, first * std::pow(last / first, share), double{desc.logarithmic_share}));
}

/// To 7 bits, so that the rounding in a camera's matrix does not change the size of a texel.
double rounded_up(double length) {
    const double step = std::ldexp(1.0, std::ilogb(length) - 6);
    // The factor keeps a round length off the edge between two steps.
    return std::ceil(length * 1.00123 / step) * step;
}

Cascade fit_cascade(const View& camera, const CameraEdges& edges, const CascadeDesc& desc,
                    ShadowMapDesc map, float begin, float end) {
    const glm::dvec4 sphere = edges.sphere_around(begin, end);
    // One more texel, for the snapping.
    const double half = rounded_up((sphere.w + map.shadow.receiver_offset) *
                                   with_border(map, border_for_lookups(map) + 1));
    const double texel = 2 * half / map.texels;
    const glm::dmat3 axes = axes_toward(glm::normalize(to_dvec3(desc.direction)));
    const glm::dvec3 centre = (to_dvec3(camera.origin) + glm::dvec3(sphere)) * axes;
    const DVec3 origin = map.origin.value_or(camera.origin);

    const glm::dvec4& depth = edges.depth;
    const double offset = signed_distance(depth, -to_dvec3(camera.origin));
    map.shadow.receiver_planes[0] = {{depth.x, depth.y, depth.z}, offset - begin};
    map.shadow.receiver_planes[1] = {{-depth.x, -depth.y, -depth.z}, end - offset};
    const glm::dvec4 nearness = glm::dvec4(0, 0, 1, half) / (2 * half + desc.caster_distance);
    View view =
        map_view(map, origin, axes, to_dvec3(origin) * axes - glm::round(centre / texel) * texel,
                 projection_of(glm::dvec2(1 / half), nearness, {0, 0, 0, 1}, map.clip));
    view.near_plane = false;
    return {view, begin, end, static_cast<float>(texel)};
}

/// `tangents` are those of the half-angles along x and y. A negative one mirrors the view.
View light_view(const LightReach& light, const ShadowMapDesc& map, const LightMapDesc& desc,
                const glm::dmat3& axes, const glm::dvec2& tangents) {
    const double first = desc.near_distance;
    require(first > 0 && std::isfinite(first), "near_distance must be finite, and more than 0");
    const double lookups = (light.range + map.shadow.receiver_offset) *
                           (1 + 4 * border_for_lookups(map) * std::abs(tangents.x) / map.texels);
    const double share = first / std::max(lookups, 2 * first);
    const glm::dvec4 nearness = glm::dvec4(0, 0, share, first) / (1 - share);
    const DVec3 origin = map.origin.value_or(DVec3{light.apex.x, light.apex.y, light.apex.z});
    return map_view(map, origin, axes, (to_dvec3(origin) - light.apex) * axes,
                    projection_of(1.0 / tangents, nearness, {0, 0, -1, 0}, map.clip));
}

Result<std::array<View, 6>> cube_views(const Reach& volume, const ConeVolume& cone,
                                       ShadowMapDesc map, const LightMapDesc& desc) noexcept {
    return guarded([&]() -> Result<std::array<View, 6>> {
        const LightReach light = value_or_throw(LightReach::of(cone));
        map.shadow.reach = volume;
        check_map(map);
        require(desc.border_texels >= 0, "border_texels must be 0 or more");
        const double tangent = with_border(map, desc.border_texels);
        std::array<View, 6> views;
        for (int face = 0; face < 6; ++face) {
            glm::dvec3 forward(0);
            forward[face / 2] = face % 2 == 0 ? 1 : -1;
            // The way that a cube map's rows ascend.
            const glm::dvec3 up =
                face / 2 == 1 ? glm::dvec3(0, 0, forward.y) : glm::dvec3(0, -1, 0);
            views[face] = light_view(light, map, desc, {glm::cross(forward, up), up, -forward},
                                     {tangent, map.clip.flipped_y ? -tangent : tangent});
        }
        return views;
    });
}

}  // namespace

Result<void> fit_cascades(const View& camera, const CascadeDesc& desc, const ShadowMapDesc& map,
                          std::span<Cascade> cascades) noexcept {
    return guarded([&]() -> Result<void> {
        check_map(map);
        if (cascades.size() > limits::views) {
            return make_error(ErrorCode::limit, "%zu cascades are past the limit of %u views",
                              cascades.size(), limits::views);
        }
        const double length = glm::length(to_dvec3(desc.direction));
        require(std::isfinite(length) && length > 0,
                "the light's direction must be finite and not zero");
        require(desc.blend >= 0 && desc.blend <= 1 && desc.logarithmic_share >= 0 &&
                    desc.logarithmic_share <= 1,
                "blend and logarithmic_share must be from 0 to 1");
        require(desc.caster_distance >= 0 && std::isfinite(desc.caster_distance),
                "caster_distance must be finite, and 0 or more");
        require(desc.ends.empty() || desc.ends.size() == cascades.size(),
                "ends must be empty, or have one distance for each cascade");
        require(!std::isnan(desc.distance), "the cascades' distance is not a number");

        View stated = with_any_viewport(camera);
        if (stated.clip.depth_range == DepthRange::unstated) {
            stated.clip.depth_range = DepthRange::zero_to_one;
        }
        const CameraEdges edges(stated, value_or_throw(set_up_view(stated)));
        // From the eye, which also serves a camera that draws before its near plane.
        float split = edges.is_parallel() ? static_cast<float>(edges.near_distance) : 0;
        float begin = split;
        require(!desc.ends.empty() || desc.distance > edges.near_distance,
                "the cascades' distance must lie past the camera's near plane");
        for (std::size_t i = 0; i < cascades.size(); ++i) {
            const float end = end_of_cascade(edges, desc, i, cascades.size());
            require(end > split && std::isfinite(end),
                    "the cascades' ends must be finite, and ascend from the camera");
            cascades[i] = fit_cascade(camera, edges, desc, map, begin, end);
            begin = std::lerp(end, split, desc.blend);
            split = end;
        }
        return {};
    });
}

Result<std::array<View, 6>> fit_cube_views(const SphereVolume& light, const ShadowMapDesc& map,
                                           const LightMapDesc& desc) noexcept {
    return cube_views(light, as_cone(light), map, desc);
}

Result<std::array<View, 6>> fit_cube_views(const ConeVolume& light, const ShadowMapDesc& map,
                                           const LightMapDesc& desc) noexcept {
    return cube_views(light, light, map, desc);
}

Result<View> fit_spot_view(const ConeVolume& light, const ShadowMapDesc& map,
                           const LightMapDesc& desc) noexcept {
    return guarded([&]() -> Result<View> {
        const LightReach reach = value_or_throw(LightReach::of(light));
        require(light.half_angle <= widest_spot_view,
                "the cone is wider than widest_spot_view: use fit_cube_views");
        ShadowMapDesc own = map;
        own.shadow.reach = Reach(light);
        check_map(own);
        // Floats could not tell the texels of a narrower view apart.
        constexpr double least_tangent = 1e-3;
        const double tangent = std::max(reach.sine / reach.cosine, least_tangent) *
                               with_border(map, border_for_lookups(map));
        return light_view(reach, own, desc, axes_toward(reach.axis), glm::dvec2(tangent));
    });
}

}  // namespace sightline
