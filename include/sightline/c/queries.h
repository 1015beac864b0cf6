// queries.hpp, for C: occlusion queries on any graphics API. OpenGL hosts use opengl.h.
#pragma once

#include "sightline/c/scene.h"
#include "sightline/c/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlQueryCuller SlQueryCuller;

typedef uint8_t SlQueryAlgorithm;
enum { SL_QUERIES_IMPROVED, SL_QUERIES_CLASSIC };

typedef struct SlQueryOptions {
    SlQueryAlgorithm algorithm;
    uint32_t leaf_size;
    bool oriented_boxes;
    bool weigh_costs;
    uint32_t query_cost;
    uint32_t wait_cost;
    uint32_t instance_cost;
    bool back_to_front;
} SlQueryOptions;

typedef uint8_t SlDrawStage;
enum { SL_STAGE_OCCLUDERS, SL_STAGE_AFTER_QUERIES, SL_STAGE_SEE_THROUGH };

typedef void (*SlDrawCallback)(void* user, SlDrawStage stage, const SlInstanceList* list);

/// In clip space. Its triangles are a closed fan about corner 0: 0 1 2, 0 2 3, and on to 0 6 1.
typedef struct SlProxyBox {
    float corners[7][4];
} SlProxyBox;

typedef struct SlProxyQuery {
    uint32_t query;
    uint32_t first_proxy;
    uint32_t proxy_count;
} SlProxyQuery;

typedef struct SlTargetPrecision {
    uint32_t depth_bits;
    uint32_t subpixel_bits;
} SlTargetPrecision;

/// The members of `QueryDevice`. `flush` and `end` are optional.
typedef struct SlQueryDevice {
    void* user;
    /// `precision` holds the defaults. Returns NULL, or a message that ends the cull with
    /// SL_ERROR_DEVICE.
    const char* (*begin)(void* user, const SlView* view, SlTargetPrecision* precision);
    SlDrawCallback draw;
    void (*draw_in_query)(void* user, uint32_t query, const SlInstanceList* list);
    void (*query)(void* user, const SlProxyQuery* queries, size_t query_count,
                  const SlProxyBox* proxies, size_t proxy_count);
    bool (*is_ready)(void* user, uint32_t query);
    bool (*passed)(void* user, uint32_t query);
    void (*flush)(void* user);
    void (*end)(void* user);
} SlQueryDevice;

typedef struct SlQueryCounters {
    uint32_t queries;
    uint32_t multi_queries;
    uint32_t rechecks;
    uint32_t proxies;
    uint32_t waits;
    uint32_t draw_calls;
    uint32_t speculative;
    uint32_t nodes;
} SlQueryCounters;

SlQueryOptions sl_default_query_options(void);

/// Copies `device`.
SlStatus sl_queries_create(const SlScene* scene, const SlQueryDevice* device,
                           const SlQueryOptions* options, SlQueryCuller** culler, SlError* error);
void sl_queries_destroy(SlQueryCuller* culler);

SlStatus sl_queries_draw(SlQueryCuller* culler, const SlView* view, uint32_t index, SlError* error);

SlInstanceList sl_queries_drawn(const SlQueryCuller* culler, uint32_t index);
SlInstanceList sl_queries_drawn_in_stage(const SlQueryCuller* culler, SlDrawStage stage,
                                         uint32_t index);
SlInstanceList sl_queries_opaque_by_id(const SlQueryCuller* culler, uint32_t index);
SlQueryCounters sl_queries_counters(const SlQueryCuller* culler, uint32_t index);

#ifdef __cplusplus
}
#endif
