// debug_lines.hpp, for C.
#pragma once

#include "sightline/c/explain.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlDebugLines SlDebugLines;

typedef struct SlColour {
    uint8_t rgba[4];  ///< In sRGB.
} SlColour;

typedef struct SlLineVertex {
    float position[3];  ///< World minus the lines' origin.
    SlColour colour;
} SlLineVertex;

/// Each two make a line.
typedef struct SlLineVertices {
    const SlLineVertex* data;
    size_t count;
} SlLineVertices;

typedef struct SlReasonColours {
    SlColour of[SL_REASON_COUNT];
} SlReasonColours;

typedef struct SlLineLimit {
    const SlView* view;  ///< Optional.
    uint32_t max_boxes;
} SlLineLimit;

SlReasonColours sl_default_reason_colours(void);
SlLineLimit sl_default_line_limit(void);

SlStatus sl_lines_create(SlDebugLines** lines, SlError* error);
void sl_lines_destroy(SlDebugLines* lines);

void sl_lines_clear(SlDebugLines* lines, const double origin[3]);
SlLineVertices sl_lines_vertices(const SlDebugLines* lines);

/// For each line, the id of the instance whose box it is part of, or UINT32_MAX.
SlWords sl_lines_owners(const SlDebugLines* lines);

bool sl_lines_truncated(const SlDebugLines* lines);

SlStatus sl_lines_add_line(SlDebugLines* lines, const double from[3], const double to[3],
                           SlColour colour, SlError* error);
SlStatus sl_lines_add_bounds(SlDebugLines* lines, const SlScene* scene,
                             const SlInstanceHandle* instances, size_t count, SlColour colour,
                             SlError* error);
SlStatus sl_lines_add_all_bounds(SlDebugLines* lines, const SlScene* scene, SlColour colour,
                                 const SlLineLimit* limit, SlError* error);
SlStatus sl_lines_add_reasons(SlDebugLines* lines, const SlExplainer* explainer,
                              const SlReasonColours* colours, const SlLineLimit* limit,
                              SlError* error);
SlStatus sl_lines_add_hierarchy(SlDebugLines* lines, const SlScene* scene, uint32_t level,
                                SlColour colour, const SlLineLimit* limit, SlError* error);
SlStatus sl_lines_add_frustum(SlDebugLines* lines, const SlView* view, SlColour colour,
                              double max_depth, SlError* error);

SlStatus sl_count_hierarchy_levels(const SlScene* scene, uint32_t* levels, SlError* error);

#ifdef __cplusplus
}
#endif
