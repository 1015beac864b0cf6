// explain.hpp, for C.
#pragma once

#include "sightline/c/scene.h"
#include "sightline/c/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct SlExplainer SlExplainer;

typedef uint8_t SlReason;
enum {
    SL_REASON_VISIBLE,
    SL_REASON_IN_VIEW,
    SL_REASON_ALWAYS_DRAWN,
    SL_REASON_BORDERLINE,
    SL_REASON_STALE_LIST,
    SL_REASON_HIDDEN,
    SL_REASON_MASKED,
    SL_REASON_NEVER_CASTS,
    SL_REASON_ONLY_CASTS,
    SL_REASON_EMPTY_VIEWPORT,
    SL_REASON_OUTSIDE_PLANE,
    SL_REASON_TOO_SMALL,
    SL_REASON_OUTSIDE_LIGHT,
    SL_REASON_SHADOW_UNSEEN,
    SL_REASON_PLACED_ON_GPU,
    SL_REASON_CUT_AWAY,
    SL_REASON_OUTSIDE_VIEW,
    SL_REASON_FACES_AWAY,
    SL_REASON_OCCLUDED,
    SL_REASON_MISSING,
    SL_REASON_OUT_OF_RANGE,
    SL_REASON_COUNT
};

typedef uint8_t SlViewPlane;
enum {
    SL_PLANE_NONE,
    SL_PLANE_LEFT,
    SL_PLANE_RIGHT,
    SL_PLANE_BOTTOM,
    SL_PLANE_TOP,
    SL_PLANE_NEAR,
    SL_PLANE_FAR,
    SL_PLANE_CLIP
};

bool sl_reason_is_kept(SlReason reason);
const char* sl_reason_name(SlReason reason);
const char* sl_reason_describe(SlReason reason);
const char* sl_view_plane_name(SlViewPlane plane);

typedef struct SlExplanation {
    SlReason reason;
    bool has_overruled;
    SlReason overruled;
    SlViewPlane plane;
    uint8_t clip_plane;
    float distance;
    uint32_t id;
} SlExplanation;

/// What a culler made of a view. Give one of the two, or neither if it is not known.
typedef struct SlListed {
    const SlWords* ids;
    const SlWords* visible_bits;
} SlListed;

typedef struct SlCover {
    SlInstanceHandle instance;
    uint32_t id;
    uint32_t points;
} SlCover;

typedef struct SlCovering {
    uint32_t points;
    uint32_t uncovered;
    const SlCover* covers;  ///< The one with most points first.
    size_t cover_count;
} SlCovering;

SlStatus sl_explainer_create(const SlScene* scene, SlExplainer** explainer, SlError* error);
void sl_explainer_destroy(SlExplainer* explainer);

/// Chooses `views[index]`. `listed` is optional.
SlStatus sl_explainer_set_view(SlExplainer* explainer, const SlView* views, size_t count,
                               uint32_t index, const SlListed* listed, SlError* error);

SlStatus sl_explainer_explain(const SlExplainer* explainer, SlInstanceHandle instance,
                              SlExplanation* explanation, SlError* error);

/// The covers are valid until the next call.
SlStatus sl_explainer_find_covers(SlExplainer* explainer, SlInstanceHandle instance,
                                  SlCovering* covering, SlError* error);

#ifdef __cplusplus
}
#endif
