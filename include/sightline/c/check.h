// check.hpp, for C.
#pragma once

#include "sightline/c/scene.h"
#include "sightline/c/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlHostReport SlHostReport;

/// Start from all zeros.
typedef struct SlDepthPicture {
    const float* depths;
    size_t depth_count;  ///< Of whichever array is set.
    uint32_t width;
    uint32_t height;
    uint32_t samples;
    const uint16_t* depths16;
    const uint32_t* depths24;
} SlDepthPicture;

typedef uint8_t SlFact;
enum {
    SL_FACT_DEPTH_RANGE,
    SL_FACT_REVERSED_DEPTH,
    SL_FACT_FLIPPED_Y,
    SL_FACT_VIEWPORT,
    SL_FACT_SAMPLES,
    SL_FACT_WINDING,
    SL_FACT_BOUNDS,
    SL_FACT_OCCLUDER,
    SL_FACT_MATRICES
};

typedef struct SlFinding {
    SlFact fact;
    SlInstanceHandle instance;
    uint32_t id;
    const char* message;
} SlFinding;

typedef struct SlFindings {
    const SlFinding* data;
    size_t count;
} SlFindings;

const char* sl_fact_name(SlFact fact);

SlStatus sl_check_host(const SlScene* scene, const SlView* view, const SlDepthPicture* picture,
                       SlHostReport** report, SlError* error);
void sl_host_report_destroy(SlHostReport* report);

/// What these return lasts as long as the report.
SlFindings sl_host_report_mistakes(const SlHostReport* report);
SlFindings sl_host_report_doubts(const SlHostReport* report);
const char* sl_host_report_text(const SlHostReport* report);

#ifdef __cplusplus
}
#endif
