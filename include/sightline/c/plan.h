// plan.hpp, for C. The functions are in sightline::gpu.
#pragma once

#include "sightline/c/gpu.h"
#include "sightline/c/light_grid.h"
#include "sightline/c/scene.h"
#include "sightline/c/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlPlanCuller SlPlanCuller;

enum { SL_MAX_BINDINGS = 8, SL_CONSTANT_BYTES = 144, SL_PUSH_CONSTANT_BYTES = 128 };

typedef uint64_t SlBufferId;
#define SL_TRANSFORMS_BUFFER UINT64_MAX
#define SL_NO_DEPTH UINT32_MAX

typedef uint8_t SlBufferMemory;
enum { SL_MEMORY_DEVICE, SL_MEMORY_CONSTANTS, SL_MEMORY_UPLOAD, SL_MEMORY_READBACK };

typedef uint8_t SlBufferRole;
enum { SL_ROLE_NONE, SL_ROLE_COMMANDS, SL_ROLE_COUNTS, SL_ROLE_IDS, SL_ROLE_LIGHT_GRID };

typedef struct SlBufferDesc {
    SlBufferId id;
    uint64_t bytes;
    SlBufferMemory memory;
    SlBufferRole role;
    const char* name;
} SlBufferDesc;

typedef uint8_t SlBufferAccess;
enum { SL_ACCESS_READ = 1, SL_ACCESS_WRITE, SL_ACCESS_READ_WRITE };

typedef uint8_t SlSampledDepth;
enum { SL_SAMPLED_NONE, SL_SAMPLED_SINGLE_SAMPLE, SL_SAMPLED_MULTISAMPLED };

typedef struct SlPlanProgram {
    const char* name;
    uint32_t workgroup_size[3];
    uint32_t read_only_count;
    uint32_t writable_count;
    SlBufferAccess access[SL_MAX_BINDINGS];
    SlSampledDepth depth;
    bool usual;
    uint32_t shader;
    uint32_t specialisation[3];
} SlPlanProgram;

typedef struct SlPlanPrograms {
    const SlPlanProgram* data;
    size_t count;
} SlPlanPrograms;

typedef struct SlUpload {
    SlBufferId buffer;
    const void* bytes;
    size_t byte_count;
} SlUpload;

typedef struct SlReadBack {
    SlBufferId buffer;
    void* bytes;
    size_t byte_count;
} SlReadBack;

typedef struct SlDispatch {
    uint32_t program;
    uint32_t workgroups[3];
    uint32_t depth_view;
    SlBufferId buffers[SL_MAX_BINDINGS];
    unsigned char constants[SL_CONSTANT_BYTES];
} SlDispatch;

typedef struct SlCopy {
    SlBufferId source;
    SlBufferId target;
    uint64_t target_offset;
    uint64_t bytes;
} SlCopy;

typedef struct SlClear {
    SlBufferId buffer;
} SlClear;

typedef uint8_t SlBarrier;
enum {
    SL_BARRIER_AFTER_DRAWS,
    SL_BARRIER_AFTER_DEPTH,
    SL_BARRIER_TRANSFERS,
    SL_BARRIER_DISPATCHES,
    SL_BARRIER_BEFORE_SHADERS,
    SL_BARRIER_BEFORE_DRAWS,
    SL_BARRIER_BEFORE_READ_BACK
};

typedef uint8_t SlStepKind;
enum { SL_STEP_DISPATCH, SL_STEP_BARRIER, SL_STEP_COPY, SL_STEP_CLEAR };

typedef struct SlStep {
    SlStepKind kind;
    union {
        SlDispatch dispatch;
        SlBarrier barrier;
        SlCopy copy;
        SlClear clear;
    } as;
} SlStep;

typedef struct SlPlan {
    const SlBufferId* retired;
    size_t retired_count;
    const SlBufferDesc* created;
    size_t created_count;
    const SlUpload* uploads;
    size_t upload_count;
    const SlStep* steps;
    size_t step_count;
    const SlReadBack* read_backs;
    size_t read_back_count;
} SlPlan;

typedef struct SlDeviceLimits {
    uint64_t max_buffer_bytes;
    uint32_t max_workgroups;
    uint32_t max_width;
    bool software;
    uint32_t max_draws;
} SlDeviceLimits;

typedef struct SlPlanAllocator {
    /// `*mapped` starts as NULL.
    SlStatus (*create)(void* user, const SlBufferDesc* buffer, void** mapped);
    void (*destroy)(void* user, SlBufferId buffer);
    void* user;
} SlPlanAllocator;

typedef struct SlPlanHost {
    SlDeviceLimits limits;
    SlGpuFeatures features;
    uint32_t frames_in_flight;
    bool packed_commands;
    bool copies;
    bool clears;
    bool depth_from_zero;
    bool flipped_y;
    uint32_t default_samples;
    SlPlanAllocator allocator;
} SlPlanHost;

typedef uint8_t SlDepthBits;
enum { SL_DEPTH_UNORM16, SL_DEPTH_UNORM24, SL_DEPTH_FLOAT32 };

typedef struct SlDepthSource {
    SlDepthBits bits;
    uint32_t width;
    uint32_t height;
    uint64_t image;
    uint32_t samples;
    SlDepthRange range;
    float window[2];
} SlDepthSource;

typedef struct SlPlanTransforms {
    uint64_t offset;
    uint32_t count;
    uint32_t stride;
    bool rows;
    double origin[3];
} SlPlanTransforms;

typedef struct SlPlanBuffers {
    SlBufferId commands;
    SlBufferId counts;
    SlBufferId ids;
    uint64_t command_bytes;
    uint64_t count_bytes;
    uint64_t id_bytes;
} SlPlanBuffers;

typedef struct SlIndirectDraw {
    uint64_t command_offset;
    uint32_t commands;
    uint32_t stride;
    uint64_t count_offset;
    uint64_t id_offset;
} SlIndirectDraw;

SlPlanHost sl_default_plan_host(void);
SlDepthSource sl_default_depth_source(void);
SlPlanTransforms sl_default_plan_transforms(void);

SlStatus sl_plan_create(const SlPlanHost* host, const SlScene* scene, const SlGpuOptions* options,
                        SlPlanCuller** culler, SlError* error);

/// Once its frames have finished.
void sl_plan_destroy(SlPlanCuller* culler);

SlPlanPrograms sl_plan_programs(const SlPlanCuller* culler);
SlGpuFeatures sl_plan_features(const SlPlanCuller* culler);
uint64_t sl_plan_next_frame(const SlPlanCuller* culler);

/// `transforms` is optional.
SlStatus sl_plan_early(SlPlanCuller* culler, const SlView* views, size_t count,
                       const SlPlanTransforms* transforms, SlPlan* plan, SlError* error);
bool sl_plan_needs_depth(const SlPlanCuller* culler, uint32_t view);
SlStatus sl_plan_late(SlPlanCuller* culler, const SlDepthSource* depths, size_t count, SlPlan* plan,
                      SlError* error);
SlStatus sl_plan_lights(SlPlanCuller* culler, uint32_t view, const SlLightGridDesc* grid,
                        SlPlan* plan, SlError* error);
SlBufferId sl_plan_light_buffer(const SlPlanCuller* culler, uint32_t view);

void sl_plan_discard_plan(SlPlanCuller* culler);
void sl_plan_discard_frame(SlPlanCuller* culler);

SlBucketRanges sl_plan_ranges(const SlPlanCuller* culler, SlDrawList list, uint32_t view);
SlPlanBuffers sl_plan_buffers(const SlPlanCuller* culler);
uint32_t sl_plan_draw_count(const SlPlanCuller* culler, const SlBucketRange* range);
SlIndirectDraw sl_plan_draw(const SlPlanCuller* culler, const SlBucketRange* range, uint32_t index);

SlGpuReport sl_plan_report(const SlPlanCuller* culler);
SlLightReport sl_plan_light_report(const SlPlanCuller* culler, uint32_t view);
uint64_t sl_plan_device_bytes(const SlPlanCuller* culler);

#ifdef __cplusplus
}
#endif
