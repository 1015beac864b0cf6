#include "renderer/shadow_maps.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "renderer/matrices.hpp"
#include "sightline/shadows.hpp"

namespace sightline::tools {
namespace {

constexpr std::array<std::uint32_t, 1> camera_alone{0};
/// Casters are drawn from both sides, so one pipeline serves all their triangles.
constexpr std::array<std::uint32_t, 1> one_sided_as_two{
    static_cast<std::uint32_t>(Bucket::two_sided)};

// How far shaders/shadows.glsl reaches.
constexpr float filter_texels = 2.5F;
constexpr float offset_texels = 3;

constexpr float blend = 0.15F;
constexpr std::uint32_t light_maps_per_cascade = 4;  ///< Along a side.
constexpr std::uint32_t light_maps_per_row = light_maps_per_cascade * cascade_count;

ShadowMapDesc describe_map(const View& camera, std::uint32_t texels) {
    return {.texels = texels,
            .clip = {.reversed_depth = true},
            .shadow = {.readers = camera_alone,
                       .filter_texels = filter_texels,
                       .receiver_offset_texels = offset_texels},
            .origin = camera.origin};
}

std::array<Cascade, cascade_count> fit_sun(const View& camera, std::uint32_t texels,
                                           const FrameUniforms& uniforms) {
    const Vec3& to_sun = uniforms.to_sun;
    CascadeDesc desc{.direction = {-to_sun[0], -to_sun[1], -to_sun[2]},
                     .logarithmic_share = 0.9F,
                     .blend = blend};
    std::array<Cascade, cascade_count> cascades;
    if (fit_cascades(camera, desc, describe_map(camera, texels), cascades)) return cascades;
    desc.distance = uniforms.haze_distance;  // The camera has no far plane.
    or_throw(fit_cascades(camera, desc, describe_map(camera, texels), cascades));
    return cascades;
}

std::vector<std::uint32_t> nearest_lights(const View& camera, std::span<const ModelLight> lights) {
    const glm::dvec3 eye =
        glm::make_vec3(camera.origin.data()) + glm::dvec3(glm::inverse(to_doubles(camera.view))[3]);
    std::vector<std::pair<double, std::uint32_t>> by_distance;
    for (std::uint32_t id = 0; id < lights.size(); ++id) {
        if (lights[id].kind == LightKind::directional || lights[id].range == 0) continue;
        by_distance.emplace_back(glm::distance(eye, glm::make_vec3(lights[id].position.data())),
                                 id);
    }
    std::vector<std::pair<double, std::uint32_t>> nearest(
        std::min<std::size_t>(shadowed_light_count, by_distance.size()));
    std::ranges::partial_sort_copy(by_distance, nearest);
    std::vector<std::uint32_t> ids(nearest.size());
    std::ranges::transform(nearest, ids.begin(), [](const auto& light) { return light.second; });
    return sorted_once_each(std::move(ids));
}

std::vector<View> fit_light(const ModelLight& light, const ShadowMapDesc& map) {
    constexpr float nears_per_range = 400;
    LightMapDesc desc{.border_texels = filter_texels + offset_texels};
    if (std::isfinite(light.range)) desc.near_distance = light.range / nears_per_range;
    const Light reach = reach_of(light);
    const ConeVolume cone{reach.position, reach.direction, reach.range, reach.half_angle};
    if (cone.half_angle <= widest_spot_view) return {or_throw(fit_spot_view(cone, map, desc))};
    const std::array<View, 6> faces = or_throw(fit_cube_views(cone, map, desc));
    return {faces.begin(), faces.end()};
}

}  // namespace

Size atlas_size(std::uint32_t map_size, const Lighting& lighting) {
    if (!lighting.shadows) return {1, 1};
    constexpr std::uint32_t rows = 6 * shadowed_light_count / light_maps_per_row;
    return {cascade_count * map_size,
            map_size + (lighting.lights ? rows * (map_size / light_maps_per_cascade) : 0)};
}

std::vector<ShadowMap> fit_shadow_maps(const View& camera, std::span<const ModelLight> lights,
                                       std::uint32_t map_size, FrameUniforms& uniforms) {
    std::vector<ShadowMap> maps;
    const auto add = [&](ShadowMap map, std::uint32_t x, std::uint32_t y,
                         std::optional<float> blend_width) {
        View& view = map.view;
        view.viewport.x = x;
        view.viewport.y = y;
        view.clip_planes = camera.clip_planes;
        view.layers = camera.layers;
        view.culled_faces = CulledFaces::none;
        view.bucket_groups = one_sided_as_two;
        uniforms.maps[maps.size()] = make_map_uniforms(view, blend_width);
        maps.push_back(map);
    };

    const std::array cascades = fit_sun(camera, map_size, uniforms);
    for (std::uint32_t index = 0; index < cascade_count; ++index) {
        const float start = index == 0 ? cascades[0].begin : cascades[index - 1].end;
        add({cascades[index].view}, index * map_size, 0, blend * (cascades[index].end - start));
    }

    const std::uint32_t side = map_size / light_maps_per_cascade;
    for (const std::uint32_t id : nearest_lights(camera, lights)) {
        for (const View& view : fit_light(lights[id], describe_map(camera, side))) {
            const auto tile = static_cast<std::uint32_t>(maps.size()) - cascade_count;
            add({view, id}, tile % light_maps_per_row * side,
                map_size + tile / light_maps_per_row * side, std::nullopt);
        }
    }
    return maps;
}

}  // namespace sightline::tools
