#include "renderer/lights.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>

#include "renderer/errors.hpp"
#include "sightline/frustum.hpp"

namespace sightline::tools {
namespace {

constexpr float sun_at_dusk = 0.2F;

Vec3 to_array(const glm::vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// About as far as what the light is meant to shine on.
float working_distance(const ModelLight& light) {
    return std::isfinite(light.range) ? 0.3F * light.range : 3;
}

float squared_chord(float angle) {
    const float chord = 2 * std::sin(angle / 2);
    return chord * chord;
}

/// Directional lights are as bright as they are beside the sun, which the shader adds itself.
float brightness(std::span<const ModelLight> lights, const LightSummary& summary,
                 std::uint32_t id) {
    const ModelLight& light = lights[id];
    if (light.kind != LightKind::directional) return light.intensity * summary.exposure;
    const std::uint32_t sun = summary.sun.value_or(id);
    if (id == sun || light.intensity == 0) return 0;
    return sun_at_dusk * light.intensity / std::max(lights[sun].intensity, light.intensity);
}

LightRecord make_light_record(const ModelLight& light, const DVec3& origin, float brightness) {
    // The shader's rounding then lights nothing outside what the cullers were told.
    constexpr float inside = 0.9998F;
    constexpr float past_any_angle = 8;
    constexpr float greatest = std::numeric_limits<float>::max();
    const Light reach = reach_of(light);
    LightRecord record{
        .range_squared = std::min(inside * reach.range * reach.range, greatest),
        .direction = to_array(glm::normalize(glm::make_vec3(reach.direction.data()))),
        .outer_angle = past_any_angle,
        .colour = to_array(glm::make_vec3(light.colour.data()) * brightness),
        .spot_scale = 1};
    if (light.kind == LightKind::directional) {
        record.is_directional = 1;
        return record;
    }
    record.position =
        to_array(glm::make_vec3(light.position.data()) - glm::make_vec3(origin.data()));
    record.least_distance_squared = 0.05F * working_distance(light) * working_distance(light);
    if (light.kind == LightKind::spot) {
        record.outer_angle = inside * squared_chord(light.outer_angle);
        const float soft_edge = record.outer_angle - squared_chord(light.inner_angle);
        record.spot_scale = 1 / std::max({soft_edge, 1e-3F * record.outer_angle, 1e-30F});
    }
    return record;
}

}  // namespace

Light reach_of(const ModelLight& light) {
    Light reach{.position = light.position, .direction = light.direction};
    if (light.kind != LightKind::directional) reach.range = light.range;
    if (light.kind == LightKind::spot) reach.half_angle = light.outer_angle;
    return reach;
}

LightSummary::LightSummary(std::span<const ModelLight> lights) {
    std::vector<float> lux;
    for (std::uint32_t id = 0; id < lights.size(); ++id) {
        const ModelLight& light = lights[id];
        if (light.kind == LightKind::directional) {
            sun = sun.value_or(id);
            continue;
        }
        const float value = light.intensity / (working_distance(light) * working_distance(light));
        if (std::isnormal(value)) lux.push_back(value);
    }
    if (lux.empty()) return;
    const auto median = lux.begin() + std::ssize(lux) / 2;
    std::ranges::nth_element(lux, median);
    exposure = 1.5F / *median;
}

void set_sky(std::span<const ModelLight> lights, const LightSummary& summary,
             const Lighting& lighting, FrameUniforms& uniforms) {
    glm::vec3 to_sun(0.55F, lighting.lights ? 0.4F : 0.7F, 0.35F);
    glm::vec3 colour = lighting.lights ? glm::vec3(1, 0.62F, 0.4F) : glm::vec3(1, 0.9F, 0.74F);
    if (summary.sun && (lighting.lights || lighting.shadows)) {
        const ModelLight& sun = lights[*summary.sun];
        to_sun = -glm::make_vec3(sun.direction.data());
        if (lighting.lights) colour = glm::make_vec3(sun.colour.data());
    }
    uniforms.to_sun = to_array(glm::normalize(to_sun));
    uniforms.sunlight = to_array(colour * (lighting.lights ? sun_at_dusk : 0.72F));
    uniforms.dusk = lighting.lights ? 1 : 0;
}

std::vector<LightRecord> make_light_records(std::span<const ModelLight> lights,
                                            const LightSummary& summary, const View& camera,
                                            std::span<const ShadowMap> maps, LightChoice choice,
                                            FrameUniforms& uniforms) {
    const Frustum frustum = or_throw(Frustum::from_view(camera));
    std::vector<LightRecord> records;
    std::uint32_t slots = 0;
    for (std::uint32_t id = 0; id < lights.size(); ++id) {
        LightRecord record =
            make_light_record(lights[id], camera.origin, brightness(lights, summary, id));
        const Sphere sphere{record.position, 1.01F * reach_of(lights[id]).range};
        if (choice == LightChoice::in_frustum && frustum.classify(sphere) == Containment::outside) {
            continue;
        }
        const std::optional<std::uint32_t> light = id;
        const auto first = std::ranges::lower_bound(maps, light, {}, &ShadowMap::light);
        const auto last = std::ranges::upper_bound(maps, light, {}, &ShadowMap::light);
        if (first != last) {
            record.shadow_slot = static_cast<float>(slots);
            uniforms.shadowed_lights[slots++] = {
                .record = static_cast<std::uint32_t>(records.size()),
                .first_map = static_cast<std::uint32_t>(first - maps.begin()),
                .map_count = static_cast<std::uint32_t>(last - first)};
        }
        records.push_back(record);
    }
    uniforms.light_count = static_cast<std::uint32_t>(records.size());
    uniforms.lights_are_clustered = choice == LightChoice::clustered ? 1 : 0;
    return records;
}

}  // namespace sightline::tools
