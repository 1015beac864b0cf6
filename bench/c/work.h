// The same work, written once against each interface.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Cubes of side 2, and a camera that stands among them.
typedef struct Input {
    const float* positions;   ///< 8 corners.
    const uint32_t* indices;  ///< 36.
    const double* places;     ///< x, y and z of each cube.
    uint32_t count;
    const float* projection;
} Input;

/// An error ends the program.
typedef struct Work {
    /// Adds the cubes one by one, commits, and makes a culler.
    void* (*build)(const Input* input);
    /// Each lifts every cube to a height, and commits.
    void (*move_singly)(void* state, double height);
    void (*move_together)(void* state, double height);
    /// Returns how many are visible from a height.
    size_t (*cull)(void* state, double height);
    void (*destroy)(void* state);
} Work;

extern const Work through_c;
extern const Work through_cpp;

#ifdef __cplusplus
}
#endif
