#include "sightline/c/shadows.h"

#include <algorithm>

#include "c/view.hpp"
#include "sightline/limits.hpp"
#include "sightline/shadows.hpp"

namespace sightline::c {

SIGHTLINE_TWINS(LightMapDesc, near_distance, border_texels);
static_assert(SIGHTLINE_HAS_FIELDS(ShadowMapDesc, texels, clip, shadow, origin));
static_assert(SIGHTLINE_HAS_FIELDS(CascadeDesc, direction, distance, logarithmic_share, ends, blend,
                                   caster_distance));
static_assert(SIGHTLINE_HAS_FIELDS(Cascade, view, begin, end, texel_width));

namespace {

ShadowMapDesc map_at(const SlShadowMapDesc* pointer) {
    const SlShadowMapDesc& map = required(pointer, "map");
    return {map.texels, twin(map.clip), from_c(map.shadow),
            map.has_origin ? std::optional(std::to_array(map.origin)) : std::nullopt};
}

CascadeDesc cascade_desc_at(const SlCascadeDesc* pointer) {
    const SlCascadeDesc& desc = required(pointer, "desc");
    return {.direction = std::to_array(desc.direction),
            .distance = desc.distance,
            .logarithmic_share = desc.logarithmic_share,
            .ends = array(desc.ends, desc.end_count, "ends"),
            .blend = desc.blend,
            .caster_distance = desc.caster_distance};
}

template <typename Volume>
SlStatus fit_cube(const Volume* light, const SlShadowMapDesc* map, const SlLightMapDesc* desc,
                  SlView* views, SlError* error) noexcept {
    return call(error, [&] {
        const std::array<View, 6> faces = value_or_throw(
            fit_cube_views(twin_at(light, "light"), map_at(map), twin_at(desc, "desc")));
        std::ranges::transform(faces, &required(views, "views"),
                               [](const View& face) { return to_c(face); });
    });
}

}  // namespace
}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

SlShadowMapDesc sl_default_shadow_map_desc() {
    const ShadowMapDesc map;
    return {map.texels, twin(map.clip), to_c(map.shadow), map.origin.has_value()};
}

SlCascadeDesc sl_default_cascade_desc() {
    const CascadeDesc desc;
    return {.direction = {desc.direction[0], desc.direction[1], desc.direction[2]},
            .distance = desc.distance,
            .logarithmic_share = desc.logarithmic_share,
            .blend = desc.blend,
            .caster_distance = desc.caster_distance};
}

SlLightMapDesc sl_default_light_map_desc() {
    return twin(LightMapDesc{});
}

SlStatus sl_fit_cascades(const SlView* camera, const SlCascadeDesc* desc,
                         const SlShadowMapDesc* map, SlCascade* cascades, size_t count,
                         SlError* error) {
    return call(error, [&] {
        const std::span<SlCascade> results = array(cascades, count, "cascades", limits::views);
        // It is called in every frame, so the usual few stay off the heap.
        std::array<Cascade, 8> few;
        std::vector<Cascade> many(count > few.size() ? count : 0);
        const std::span<Cascade> fitted(many.empty() ? few.data() : many.data(), count);
        value_or_throw(fit_cascades(from_c(required(camera, "camera")), cascade_desc_at(desc),
                                    map_at(map), fitted));
        std::ranges::transform(fitted, results.begin(), [](const Cascade& cascade) {
            return SlCascade{to_c(cascade.view), cascade.begin, cascade.end, cascade.texel_width};
        });
    });
}

SlStatus sl_fit_cube_views(const SlSphereVolume* light, const SlShadowMapDesc* map,
                           const SlLightMapDesc* desc, SlView views[6], SlError* error) {
    return fit_cube(light, map, desc, views, error);
}

SlStatus sl_fit_spot_cube_views(const SlConeVolume* light, const SlShadowMapDesc* map,
                                const SlLightMapDesc* desc, SlView views[6], SlError* error) {
    return fit_cube(light, map, desc, views, error);
}

SlStatus sl_fit_spot_view(const SlConeVolume* light, const SlShadowMapDesc* map,
                          const SlLightMapDesc* desc, SlView* view, SlError* error) {
    return call(error, [&] {
        required(view, "view") = to_c(value_or_throw(
            fit_spot_view(twin_at(light, "light"), map_at(map), twin_at(desc, "desc"))));
    });
}
