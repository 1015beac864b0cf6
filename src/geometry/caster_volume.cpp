#include "geometry/caster_volume.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/matrix.hpp>

#include "geometry/planes.hpp"
#include "geometry/view_setup.hpp"
#include "support/errors.hpp"

namespace sightline {

LookupOffset::LookupOffset(const View& map, const ShadowDesc& shadow,
                           const ViewSetup& setup) noexcept {
    // Its columns step one pixel along x, one along y, and one unit of depth.
    const glm::dmat4 rows = glm::transpose(setup.to_screen);
    const bool parallel = setup.eye.w == 0;
    const glm::dmat3 steps =
        glm::inverse(glm::transpose(glm::dmat3(rows[0], rows[1], rows[parallel ? 2 : 3])));
    pixel_span = std::max(glm::length(steps[0] + steps[1]), glm::length(steps[0] - steps[1]));

    // A host may size a texel by the distance from the light, which is greatest in a corner.
    const double slope = glm::length(glm::dvec3(rows[3]));
    double longest_ray = 1;
    for (int corner = 0; corner < 4 && !parallel; ++corner) {
        const glm::dvec3 pixel((corner & 1) * map.viewport.width,
                               (corner >> 1) * map.viewport.height, 1);
        longest_ray = std::max(longest_ray, glm::length(steps * pixel) * slope);
    }
    const double texel = std::max(glm::length(steps[0]), glm::length(steps[1])) * longest_ray;
    const double per_receiver_w = shadow.receiver_offset_texels * texel;
    // The receiver's own w may be the greater, by the offset itself.
    const double share = per_receiver_w * slope;
    distance = shadow.receiver_offset / (1 - std::min(share, 0.5));
    per_w = share < 0.5 ? per_receiver_w / (1 - share) : HUGE_VAL;
}

std::optional<ConeVolume> cone_of(const ShadowDesc& shadow) noexcept {
    if (const auto* sphere = std::get_if<SphereVolume>(&shadow.reach)) return as_cone(*sphere);
    if (const auto* cone = std::get_if<ConeVolume>(&shadow.reach)) return *cone;
    return std::nullopt;
}

std::optional<Error> find_shadow_fault(const ShadowDesc& shadow) noexcept {
    if (shadow.readers.size() > limits::views) {
        return make_error(ErrorCode::limit, "%zu readers are past the limit of %u views",
                          shadow.readers.size(), limits::views);
    }
    for (const float value :
         {shadow.filter_texels, shadow.receiver_offset, shadow.receiver_offset_texels}) {
        if (!std::isfinite(value) || value < 0) {
            return Error(ErrorCode::invalid_argument,
                         "filter_texels, receiver_offset and receiver_offset_texels must be "
                         "finite, and 0 or more");
        }
    }
    for (const auto& [normal, offset] : shadow.receiver_planes) {
        if (!std::isfinite(normal[0] + normal[1] + normal[2] + offset) ||
            (normal == DVec3{} && offset != 0)) {
            return Error(ErrorCode::invalid_argument,
                         "a receiver plane is not finite, or has an offset but no normal");
        }
    }
    if (const std::optional<ConeVolume> cone = cone_of(shadow)) {
        if (const Result<LightReach> reach = LightReach::of(*cone); !reach) {
            return make_error(reach.error().code(), "the shadow's reach: %.200s",
                              reach.error().message());
        }
    }
    return std::nullopt;
}

CasterVolume casters_in_reach(const View& map, const ShadowDesc& shadow,
                              const ViewSetup& setup) noexcept {
    const LookupOffset offset(map, shadow, setup);
    const glm::dvec4 nearness = glm::row(setup.to_screen, 2);
    const glm::dvec4 w = glm::row(setup.to_screen, 3);
    CasterVolume volume{.pixel_span = offset.pixel_span, .w_slope = glm::length(glm::dvec3(w))};
    double range = HUGE_VAL;
    if (const std::optional<ConeVolume> cone = cone_of(shadow)) {
        const LightReach light = *LightReach::of(*cone);
        const glm::dvec3 apex = light.apex - to_dvec3(map.origin);
        volume.w_at_apex = std::abs(signed_distance(w, apex));
        // The host rounds the light's position, the receiver and the caster.
        const double rounding = 4 * host_rounding * (glm::length(apex) + setup.magnitude);
        volume.reach = light.widened(offset.distance + offset.per_w * volume.w_at_apex + rounding,
                                     offset.per_w * volume.w_slope);
        const LightReach filtered = volume.reach_with_margin(filter_pixels(shadow));
        volume.reach = filtered;
        range = filtered.range + filtered.slack + glm::distance(apex, glm::dvec3(setup.eye));
    }

    // Twice the filter, since a map of distances from a light also moves a lookup along its ray.
    const double room = offset.per_w + 2 * filter_pixels(shadow) * offset.pixel_span;
    // In a warped or oblique map, the filter moves a lookup farther than `pixel_span` says.
    const bool plain = glm::length(glm::cross(glm::dvec3(nearness), glm::dvec3(w))) <=
                       1e-4 * glm::length(nearness) * volume.w_slope;
    volume.tests_readers =
        shadow.by_readers_depth && !shadow.readers.empty() && plain && std::isfinite(room);
    if (volume.tests_readers) {
        volume.light = {setup.eye,
                        nearness,
                        w,
                        static_cast<float>(std::min<double>(range, 2 * columns::endless_shadow)),
                        map.depth_tolerance,
                        {offset.distance, room}};
    }
    return volume;
}

LightReach CasterVolume::reach_with_margin(double pixels) const noexcept {
    const LightReach bare = reach.value_or(LightReach{});
    const double per_w = pixels * pixel_span;
    return pixels == 0 ? bare : bare.widened(per_w * w_at_apex, per_w * w_slope);
}

}  // namespace sightline
