// scene.hpp, mesh.hpp, instance.hpp and light.hpp, for C.
#pragma once

#include "sightline/c/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlScene SlScene;

/// Zeros name none. Use after removal is reported.
typedef struct SlMeshHandle {
    uint32_t slot;
    uint32_t generation;
} SlMeshHandle;

/// Likewise.
typedef struct SlInstanceHandle {
    uint32_t slot;
    uint32_t generation;
} SlInstanceHandle;

typedef uint8_t SlSplitRule;
enum { SL_SPLIT_MIDDLE, SL_SPLIT_MEAN, SL_SPLIT_MEDIAN };

typedef struct SlSceneDesc {
    SlSplitRule split_rule;
} SlSceneDesc;

typedef uint8_t SlBoundsKind;
enum { SL_BOUNDS_NONE, SL_BOUNDS_BOX, SL_BOUNDS_ORIENTED_BOX };

/// In the mesh's own space.
typedef struct SlBounds {
    SlBoundsKind kind;
    union {
        SlBox box;
        SlOrientedBox oriented_box;
    } as;
} SlBounds;

typedef struct SlDrawRange {
    uint32_t first;
    uint32_t count;
    int32_t vertex_offset;
} SlDrawRange;

typedef uint8_t SlTopology;
enum {
    SL_TOPOLOGY_LIST,
    SL_TOPOLOGY_STRIP,
    SL_TOPOLOGY_FAN,
    SL_TOPOLOGY_STRIP_WITH_RESTART,
    SL_TOPOLOGY_FAN_WITH_RESTART
};

typedef struct SlTriangles {
    const float* positions;  ///< x, y and z at the start of each vertex.
    size_t float_count;
    const uint32_t* indices;  ///< With none, the vertices are taken in order.
    size_t index_count;       ///< Of whichever array of indices is set.
    uint32_t stride;          ///< Floats from one vertex to the next: at least 3.
    const uint16_t* indices16;
    const uint64_t* indices64;
    const void* vertices;  ///< In place of `positions`.
    size_t vertex_bytes;
    uint32_t stride_bytes;
    int32_t base_vertex;
    SlTopology topology;
} SlTriangles;

typedef struct SlLevel {
    SlDrawRange range;
    float error;
    SlTriangles triangles;
} SlLevel;

typedef struct SlMeshDesc {
    SlBounds bounds;
    SlTriangles triangles;
    SlDrawRange range;
    const SlLevel* coarser_levels;
    size_t coarser_level_count;
} SlMeshDesc;

typedef struct SlCluster {
    uint32_t first_index;
    uint32_t index_count;
    SlBox bounds;
    float cone_axis[3];
    float cone_cosine;
} SlCluster;

typedef struct SlClusters {
    const SlCluster* data;
    size_t count;
} SlClusters;

typedef uint32_t SlInstanceFlags;
enum {
    SL_INSTANCE_HIDDEN = 1 << 0,
    SL_INSTANCE_SEE_THROUGH = 1 << 1,
    SL_INSTANCE_NEVER_OCCLUDES = 1 << 2,
    SL_INSTANCE_TWO_SIDED = 1 << 3,
    SL_INSTANCE_ALWAYS_DRAWN = 1 << 4,
    SL_INSTANCE_KEEP_WHEN_SMALL = 1 << 5,
    SL_INSTANCE_TRANSFORM_ON_GPU = 1 << 6,
    SL_INSTANCE_NEVER_CASTS = 1 << 7,
    SL_INSTANCE_ONLY_CASTS = 1 << 8
};

typedef struct SlDistanceRange {
    float from;
    float to;
    float fade_in;
    float fade_out;
    float anchor[3];
} SlDistanceRange;

/// In place of a pinned level: each view chooses.
#define SL_ANY_LEVEL UINT32_MAX

typedef struct SlInstanceDesc {
    SlMeshHandle mesh;
    SlTransform transform;
    uint32_t id;  ///< Yours. Cullers return it unchanged.
    uint32_t bucket;
    uint32_t layers;
    SlInstanceFlags flags;
    SlBounds bounds;
    float margin_pixels;
    /// Leave it as it is. An instance filled with zeros would never be drawn, so it is refused.
    uint32_t from_defaults;
    uint32_t level;  ///< Or SL_ANY_LEVEL.
    SlDistanceRange distances;
} SlInstanceDesc;

typedef uint8_t SlMatrixFormat;
enum { SL_MATRIX_COLUMNS_4X4, SL_MATRIX_ROWS_4X4, SL_MATRIX_COLUMNS_3X4, SL_MATRIX_ROWS_3X4 };

/// Zeros are the defaults.
typedef struct SlMatrixArray {
    const void* bytes;
    size_t byte_count;
    SlMatrixFormat format;
    bool doubles;
    uint32_t stride_bytes;
    double origin[3];
} SlMatrixArray;

typedef uint8_t SlBucketOrder;
enum { SL_BUCKET_BY_MESH, SL_BUCKET_BY_ID };

typedef struct SlBucketDesc {
    bool indexed;
    SlBucketOrder order;
    bool separate_mirrored;
} SlBucketDesc;

typedef struct SlLight {
    double position[3];
    float range;
    float direction[3];
    float half_angle;  ///< In radians. Pi is a point light.
    uint32_t layers;
} SlLight;

typedef struct SlLights {
    const SlLight* data;
    size_t count;
} SlLights;

SlSceneDesc sl_default_scene_desc(void);
SlMeshDesc sl_default_mesh_desc(void);
SlLevel sl_default_level(void);
SlTransform sl_default_transform(void);
SlInstanceDesc sl_default_instance_desc(void);
SlBucketDesc sl_default_bucket_desc(void);
SlLight sl_default_light(void);

/// Like each function that creates, it leaves NULL in its result if it fails.
SlStatus sl_scene_create(const SlSceneDesc* desc, SlScene** scene, SlError* error);

/// Its cullers stay usable, and keep its contents alive.
void sl_scene_destroy(SlScene* scene);

SlStatus sl_scene_add_mesh(SlScene* scene, const SlMeshDesc* desc, SlMeshHandle* mesh,
                           SlError* error);
SlStatus sl_scene_set_mesh(SlScene* scene, SlMeshHandle mesh, const SlMeshDesc* desc,
                           SlError* error);
SlStatus sl_scene_remove_mesh(SlScene* scene, SlMeshHandle mesh, SlError* error);

/// The indices are valid until this is next called on the scene.
SlStatus sl_scene_build_clusters(SlScene* scene, SlMeshHandle mesh, SlWords* indices,
                                 SlError* error);
SlStatus sl_scene_clusters(const SlScene* scene, SlMeshHandle mesh, SlClusters* clusters,
                           SlError* error);

SlStatus sl_scene_set_bucket(SlScene* scene, uint32_t bucket, const SlBucketDesc* desc,
                             SlError* error);
SlStatus sl_scene_reserve(SlScene* scene, uint32_t instances, SlError* error);
SlStatus sl_scene_reserve_meshes(SlScene* scene, uint32_t meshes, SlError* error);

/// `instance` is optional.
SlStatus sl_scene_add(SlScene* scene, const SlInstanceDesc* desc, SlInstanceHandle* instance,
                      SlError* error);
/// `instances` is optional.
SlStatus sl_scene_add_many(SlScene* scene, const SlInstanceDesc* descs, SlInstanceHandle* instances,
                           size_t count, SlError* error);
SlStatus sl_scene_set(SlScene* scene, SlInstanceHandle instance, const SlInstanceDesc* desc,
                      SlError* error);
SlStatus sl_scene_get(const SlScene* scene, SlInstanceHandle instance, SlInstanceDesc* desc,
                      SlError* error);
SlStatus sl_scene_move(SlScene* scene, SlInstanceHandle instance, const SlTransform* transform,
                       SlError* error);
SlStatus sl_scene_move_many(SlScene* scene, const SlInstanceHandle* instances,
                            const SlTransform* transforms, size_t count, SlError* error);
SlStatus sl_scene_move_matrices(SlScene* scene, const SlInstanceHandle* instances, size_t count,
                                const SlMatrixArray* matrices, SlError* error);
SlStatus sl_scene_set_hidden(SlScene* scene, SlInstanceHandle instance, bool hidden,
                             SlError* error);
SlStatus sl_scene_set_hidden_many(SlScene* scene, const SlInstanceHandle* instances, size_t count,
                                  bool hidden, SlError* error);
SlStatus sl_scene_set_level(SlScene* scene, SlInstanceHandle instance, uint32_t level,
                            SlError* error);
SlStatus sl_scene_set_bounds(SlScene* scene, SlInstanceHandle instance, const SlBounds* bounds,
                             SlError* error);
SlStatus sl_scene_remove(SlScene* scene, SlInstanceHandle instance, SlError* error);
SlStatus sl_scene_remove_many(SlScene* scene, const SlInstanceHandle* instances, size_t count,
                              SlError* error);

SlStatus sl_scene_set_lights(SlScene* scene, const SlLight* lights, size_t count, SlError* error);
SlStatus sl_scene_update_lights(SlScene* scene, uint32_t first, const SlLight* lights, size_t count,
                                SlError* error);
SlLights sl_scene_lights(const SlScene* scene);

/// Cullers refuse a scene with edits that are not committed.
SlStatus sl_scene_commit(SlScene* scene, SlError* error);

uint32_t sl_scene_instance_count(const SlScene* scene);
size_t sl_scene_bytes(const SlScene* scene);

#ifdef __cplusplus
}
#endif
