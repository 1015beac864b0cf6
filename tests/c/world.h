// The checks and the scene that the C tests share.
#pragma once

#include <string.h>

#include "sightline/sightline.h"

/// The first check that fails ends the program.
#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == SL_OK)
#define FAILS(call, expected, words)                                 \
    CHECK((call) == (expected) && last_error.status == (expected) && \
          strstr(last_error.message, words) != NULL)
#define REFUSES_NULL(call) FAILS(call, SL_ERROR_INVALID_ARGUMENT, "is NULL")

extern SlError last_error;

void check(bool holds, const char* text, const char* file, int line);

/// Squares of side 2, each with its id as here. The wall hides the crate, and not the sign. The
/// tree is behind the eye. There is a sun, a lamp before the wall, and a lamp at the tree.
enum { WALL, CRATE, SIGN, TREE, INSTANCE_COUNT };
extern const float places[INSTANCE_COUNT][3];
extern const float square_positions[12];
extern const uint32_t square_indices[6];

/// Of the view, in pixels.
enum { SIDE = 64 };

typedef struct World {
    SlScene* scene;
    SlMeshHandle square;
    SlInstanceHandle instances[INSTANCE_COUNT];
    /// From zero along -z, with 90 degrees of view. A distance d has the depth 1 - 1/d.
    SlView view;
} World;

World make_world(void);

/// A bit for each id.
uint32_t bits_of(const uint32_t* ids, size_t count);

void test_scene(void);
void test_cpu(void);
void test_shadows(void);
void test_queries(void);
void test_explain(void);
void test_check(void);
