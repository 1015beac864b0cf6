// view.hpp, for C.
#pragma once

#include "sightline/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef uint8_t SlDepthRange;
enum { SL_DEPTH_ZERO_TO_ONE, SL_DEPTH_MINUS_ONE_TO_ONE, SL_DEPTH_UNSTATED };

typedef struct SlClipConvention {
    SlDepthRange depth_range;
    bool reversed_depth;
    bool flipped_y;
} SlClipConvention;

typedef struct SlViewport {
    uint32_t x;
    uint32_t y;
    uint32_t width;
    uint32_t height;
} SlViewport;

typedef uint8_t SlCulledFaces;
enum { SL_CULL_NO_FACES, SL_CULL_BACK_FACES, SL_CULL_FRONT_FACES, SL_CULL_UNSTATED };

typedef uint8_t SlReachKind;
enum { SL_REACH_EVERYWHERE, SL_REACH_SPHERE, SL_REACH_CONE };

typedef struct SlReach {
    SlReachKind kind;
    union {
        SlSphereVolume sphere;
        SlConeVolume cone;
    } as;
} SlReach;

typedef struct SlShadowDesc {
    const uint32_t* readers;
    size_t reader_count;
    SlPlane receiver_planes[4];  ///< A plane of zeros keeps every point.
    float filter_texels;
    float receiver_offset;
    float receiver_offset_texels;
    SlReach reach;
    bool by_readers_depth;
} SlShadowDesc;

/// A camera, exactly as the host draws with it: `clip = projection * view * (world - origin)`.
typedef struct SlView {
    float view[16];  ///< Column-major, acting on column vectors.
    float projection[16];
    SlViewport viewport;
    SlClipConvention clip;
    double origin[3];
    const SlPlane* clip_planes;
    size_t clip_plane_count;
    uint32_t layers;
    SlCulledFaces culled_faces;
    float depth_tolerance;
    uint32_t samples;
    float level_error_pixels;
    bool near_plane;
    bool occlusion;
    float min_pixels;
    bool has_shadow;
    SlShadowDesc shadow;
    bool has_levels_from;
    uint32_t levels_from;
    const uint32_t* bucket_groups;
    size_t bucket_group_count;
    bool flips_mirrored;
} SlView;

SlView sl_default_view(void);

SlClipConvention sl_convention_opengl(void);
SlClipConvention sl_convention_vulkan(void);
SlClipConvention sl_convention_direct3d(void);
SlClipConvention sl_convention_metal(void);
SlClipConvention sl_convention_webgpu(void);

#ifdef __cplusplus
}
#endif
