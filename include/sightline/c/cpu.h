// cpu.hpp and jobs.hpp, for C.
#pragma once

#include "sightline/c/costs.h"
#include "sightline/c/scene.h"
#include "sightline/c/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlCpuCuller SlCpuCuller;

typedef void (*SlJob)(void* data, uint32_t index);

typedef struct SlJobSystem {
    /// Calls `job(data, index)` once for each index below `count`, and returns when all are done.
    void (*run)(void* context, uint32_t count, SlJob job, void* data);
    void* context;
    uint32_t threads;
} SlJobSystem;

typedef uint8_t SlResultOrder;
enum { SL_ORDER_STABLE, SL_ORDER_FRONT_TO_BACK, SL_ORDER_BACK_TO_FRONT, SL_ORDER_BY_ID };

typedef struct SlCpuOptions {
    SlResultOrder order;
    bool back_off;
    bool automatic_occluders;
    float occluder_share;
    bool seal_joints;
    uint32_t depth_bits;
    uint32_t subpixel_bits;
    uint32_t threads;
    SlJobSystem jobs;
    SlDrawCosts costs;
} SlCpuOptions;

typedef struct SlOccluder {
    SlMeshHandle mesh;
    SlTransform transform;
    uint32_t layers;
    bool two_sided;
} SlOccluder;

typedef struct SlCpuCounters {
    uint32_t boxes_tested;
    uint32_t occluders;
    uint32_t polygons;
    bool backed_off;
} SlCpuCounters;

SlCpuOptions sl_default_cpu_options(void);
SlOccluder sl_default_occluder(void);

SlStatus sl_cpu_create(const SlScene* scene, const SlCpuOptions* options, SlCpuCuller** culler,
                       SlError* error);
void sl_cpu_destroy(SlCpuCuller* culler);

SlStatus sl_cpu_cull(SlCpuCuller* culler, const SlView* views, size_t count, SlError* error);

/// What a view of the last cull may show. Valid until the next.
SlInstanceList sl_cpu_visible(const SlCpuCuller* culler, uint32_t view);
SlCpuCounters sl_cpu_counters(const SlCpuCuller* culler, uint32_t view);

SlStatus sl_cpu_cull_sphere(SlCpuCuller* culler, const SlSphereVolume* sphere, uint32_t layers,
                            SlWords* ids, SlError* error);
SlStatus sl_cpu_cull_cone(SlCpuCuller* culler, const SlConeVolume* cone, uint32_t layers,
                          SlWords* ids, SlError* error);

SlStatus sl_cpu_set_occluders(SlCpuCuller* culler, const SlOccluder* occluders, size_t count,
                              SlError* error);

SlStatus sl_cpu_test_boxes(const SlCpuCuller* culler, const SlBox* boxes, uint8_t* answers,
                           size_t count, uint32_t view, SlError* error);
SlStatus sl_cpu_test_spheres(const SlCpuCuller* culler, const SlSphere* spheres, uint8_t* answers,
                             size_t count, uint32_t view, SlError* error);
SlStatus sl_cpu_read_depth(const SlCpuCuller* culler, float* depths, size_t count, uint32_t view,
                           SlError* error);

#ifdef __cplusplus
}
#endif
