// opengl.hpp and opengl_queries.hpp, for C. The functions are in sightline::opengl.
#pragma once

#include "sightline/c/gpu.h"
#include "sightline/c/light_grid.h"
#include "sightline/c/queries.h"
#include "sightline/c/scene.h"
#include "sightline/c/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlOpenGlCuller SlOpenGlCuller;

typedef void (*SlOpenGlFunction)(void);

/// Such as `glfwGetProcAddress` or `eglGetProcAddress`.
typedef SlOpenGlFunction (*SlOpenGlLoader)(const char* name);

typedef struct SlOpenGlHost {
    SlOpenGlLoader get_proc_address;
    SlGpuFeatures features;
    uint32_t frames_in_flight;
    bool restore_state;
    uint32_t max_workgroups;
} SlOpenGlHost;

typedef struct SlOpenGlDepth {
    uint32_t texture;
    uint32_t layer;
} SlOpenGlDepth;

typedef struct SlOpenGlTransforms {
    uint32_t buffer;
    uint64_t offset;
    uint32_t count;
    uint32_t stride;
    bool rows;
    double origin[3];
} SlOpenGlTransforms;

typedef struct SlOpenGlBuffers {
    uint32_t commands;
    uint32_t counts;
    uint32_t ids;
    uint64_t command_bytes;
    uint64_t count_bytes;
    uint64_t id_bytes;
} SlOpenGlBuffers;

typedef struct SlOpenGlPrimitives {
    uint32_t mode;
    uint32_t index_type;
} SlOpenGlPrimitives;

SlOpenGlHost sl_default_opengl_host(void);
SlOpenGlTransforms sl_default_opengl_transforms(void);
SlOpenGlPrimitives sl_default_opengl_primitives(void);

SlStatus sl_opengl_create(const SlOpenGlHost* host, const SlScene* scene,
                          const SlGpuOptions* options, SlOpenGlCuller** culler, SlError* error);

/// With the context current, as for every call.
void sl_opengl_destroy(SlOpenGlCuller* culler);

/// `transforms` is optional.
SlStatus sl_opengl_record_early(SlOpenGlCuller* culler, const SlView* views, size_t count,
                                const SlOpenGlTransforms* transforms, SlError* error);
SlStatus sl_opengl_record_late(SlOpenGlCuller* culler, const SlOpenGlDepth* depths, size_t count,
                               SlError* error);

/// `buffer` gets the storage buffer that lights.glsl reads.
SlStatus sl_opengl_record_lights(SlOpenGlCuller* culler, uint32_t view, const SlLightGridDesc* grid,
                                 uint32_t* buffer, SlError* error);

void sl_opengl_discard_frame(SlOpenGlCuller* culler);

SlBucketRanges sl_opengl_ranges(const SlOpenGlCuller* culler, SlDrawList list, uint32_t view);

/// `primitives` is optional.
void sl_opengl_draw(const SlOpenGlCuller* culler, const SlBucketRange* range, uint32_t id_binding,
                    const SlOpenGlPrimitives* primitives);

SlOpenGlBuffers sl_opengl_buffers(const SlOpenGlCuller* culler);
SlGpuFeatures sl_opengl_features(const SlOpenGlCuller* culler);
SlGpuReport sl_opengl_report(const SlOpenGlCuller* culler);
SlLightReport sl_opengl_light_report(const SlOpenGlCuller* culler, uint32_t view);
uint64_t sl_opengl_device_bytes(const SlOpenGlCuller* culler);

/// Culls with occlusion queries, from OpenGL 3.3 on.
typedef struct SlOpenGlQueryCuller SlOpenGlQueryCuller;

SlStatus sl_opengl_queries_create(SlOpenGlLoader get_proc_address, const SlScene* scene,
                                  const SlQueryOptions* options, SlOpenGlQueryCuller** culler,
                                  SlError* error);
void sl_opengl_queries_destroy(SlOpenGlQueryCuller* culler);

SlStatus sl_opengl_queries_draw(SlOpenGlQueryCuller* culler, const SlView* view,
                                SlDrawCallback draw, void* user, uint32_t index, SlError* error);

SlInstanceList sl_opengl_queries_drawn(const SlOpenGlQueryCuller* culler, uint32_t index);
SlInstanceList sl_opengl_queries_drawn_in_stage(const SlOpenGlQueryCuller* culler,
                                                SlDrawStage stage, uint32_t index);
SlInstanceList sl_opengl_queries_opaque_by_id(const SlOpenGlQueryCuller* culler, uint32_t index);
SlQueryCounters sl_opengl_queries_counters(const SlOpenGlQueryCuller* culler, uint32_t index);

#ifdef __cplusplus
}
#endif
