// conformance.hpp, for C. The function is in sightline::conformance.
#pragma once

#include "sightline/c/plan.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlConformanceDepth {
    uint32_t width;
    uint32_t height;
    const float* texels;
} SlConformanceDepth;

typedef struct SlConformanceRunner {
    SlStatus (*start)(void* user, SlPlanPrograms programs);
    SlStatus (*run)(void* user, const SlPlan* plan, const SlConformanceDepth* depths,
                    size_t depth_count);
    void* user;
} SlConformanceRunner;

typedef struct SlConformanceReport {
    bool passed;
    char pass[64];
    char message[1024];
} SlConformanceReport;

SlStatus sl_check_conformance(const SlPlanHost* host, const SlConformanceRunner* runner,
                              SlConformanceReport* report, SlError* error);

#ifdef __cplusplus
}
#endif
