// gpu.hpp, for C.
#pragma once

#include "sightline/c/base.h"
#include "sightline/c/costs.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlGpuFeatures {
    bool draw_count;
    bool multi_draw;
    bool first_instance;
} SlGpuFeatures;

typedef uint8_t SlDrawLayout;
enum { SL_LAYOUT_INSTANCED, SL_LAYOUT_SEPARATE, SL_LAYOUT_UNORDERED };

typedef struct SlGpuTuning {
    uint32_t processors;
    uint32_t max_width;
} SlGpuTuning;

typedef struct SlGpuOptions {
    SlDrawLayout layout;
    bool tight_tests;
    bool back_off;
    bool counters;
    bool visible_bits;
    bool combined_list;
    bool reprojection;  ///< Lossy.
    bool early_depth_only;
    bool early_near_to_far;
    bool see_through_back_to_front;
    bool instance_words;
    float early_min_pixels;
    SlDrawCosts costs;
    SlGpuTuning tuning;
} SlGpuOptions;

typedef uint8_t SlDrawList;
enum { SL_LIST_EARLY, SL_LIST_LATE, SL_LIST_SEE_THROUGH, SL_LIST_COMBINED };

#define SL_CLUSTER_PART 0x80000000U

typedef struct SlDrawCommand {
    uint32_t count;
    uint32_t instance_count;
    uint32_t first;
    uint32_t offsets[2];
    uint32_t first_id;
    uint32_t mesh;
    uint32_t part;  ///< The level of detail, or SL_CLUSTER_PART plus a cluster's index.
} SlDrawCommand;

typedef struct SlBucketRange {
    uint32_t bucket;
    bool mirrored;  ///< Flip the front face.
    bool indexed;
    uint32_t first_command;
    uint32_t max_commands;
    uint32_t count_index;
    uint32_t first_id;
    uint32_t condition_index;
    uint32_t first_instance_word;
} SlBucketRange;

typedef struct SlBucketRanges {
    const SlBucketRange* data;
    size_t count;
} SlBucketRanges;

typedef struct SlCullCounters {
    uint32_t groups_tested;
    uint32_t instances_tested;
    uint32_t culled_by_frustum;
    uint32_t culled_by_size;
    uint32_t culled_by_cone;
    uint32_t culled_with_group;
    uint32_t culled_by_rectangle;
    uint32_t culled_by_faces;
    uint32_t drawn_early;
    uint32_t drawn_late;
    bool backed_off;
} SlCullCounters;

typedef struct SlGpuReport {
    uint64_t frame;
    const SlCullCounters* counters;
    size_t view_count;
    SlWords visible_bits;
} SlGpuReport;

SlGpuOptions sl_default_gpu_options(void);

#ifdef __cplusplus
}
#endif
