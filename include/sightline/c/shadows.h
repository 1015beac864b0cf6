// shadows.hpp, for C.
#pragma once

#include "sightline/c/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlShadowMapDesc {
    uint32_t texels;  ///< Along each side.
    SlClipConvention clip;
    SlShadowDesc shadow;  ///< Copied to each view, which so refers to the same `readers`.
    bool has_origin;
    double origin[3];
} SlShadowMapDesc;

typedef struct SlCascadeDesc {
    float direction[3];  ///< The way that the light travels.
    float distance;
    float logarithmic_share;
    const float* ends;
    size_t end_count;
    float blend;
    float caster_distance;
} SlCascadeDesc;

typedef struct SlCascade {
    SlView view;
    float begin;
    float end;
    float texel_width;
} SlCascade;

typedef struct SlLightMapDesc {
    float near_distance;
    float border_texels;
} SlLightMapDesc;

SlShadowMapDesc sl_default_shadow_map_desc(void);
SlCascadeDesc sl_default_cascade_desc(void);
SlLightMapDesc sl_default_light_map_desc(void);

SlStatus sl_fit_cascades(const SlView* camera, const SlCascadeDesc* desc,
                         const SlShadowMapDesc* map, SlCascade* cascades, size_t count,
                         SlError* error);
SlStatus sl_fit_cube_views(const SlSphereVolume* light, const SlShadowMapDesc* map,
                           const SlLightMapDesc* desc, SlView views[6], SlError* error);
SlStatus sl_fit_spot_cube_views(const SlConeVolume* light, const SlShadowMapDesc* map,
                                const SlLightMapDesc* desc, SlView views[6], SlError* error);
SlStatus sl_fit_spot_view(const SlConeVolume* light, const SlShadowMapDesc* map,
                          const SlLightMapDesc* desc, SlView* view, SlError* error);

#ifdef __cplusplus
}
#endif
