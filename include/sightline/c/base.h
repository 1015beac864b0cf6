// result.hpp, geometry.hpp and version.hpp, for C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum SlStatus {
    SL_OK,
    SL_ERROR_INVALID_ARGUMENT,
    SL_ERROR_STALE_HANDLE,
    SL_ERROR_OUT_OF_ORDER,
    SL_ERROR_LIMIT,
    SL_ERROR_OUT_OF_MEMORY,
    SL_ERROR_UNSUPPORTED,
    SL_ERROR_DEVICE
} SlStatus;

/// Written only by a call that fails.
typedef struct SlError {
    SlStatus status;
    char message[255];  ///< Names the cause, in English.
} SlError;

/// Words that the library owns.
typedef struct SlWords {
    const uint32_t* data;
    size_t count;
} SlWords;

/// Instances to draw, and for each its level of detail. 0 is the finest.
typedef struct SlInstanceList {
    const uint32_t* ids;
    const uint8_t* levels;
    size_t count;
} SlInstanceList;

typedef struct SlBox {
    float min[3];
    float max[3];
} SlBox;

typedef struct SlOrientedBox {
    float centre[3];
    float half_axes[3][3];
} SlOrientedBox;

typedef struct SlSphere {
    float centre[3];
    float radius;
} SlSphere;

typedef struct SlSphereVolume {
    double centre[3];
    float radius;
} SlSphereVolume;

typedef struct SlConeVolume {
    double apex[3];
    float direction[3];
    float range;
    float half_angle;  ///< In radians.
} SlConeVolume;

/// Keeps the points p with `dot(normal, p) + offset >= 0`.
typedef struct SlPlane {
    double normal[3];
    double offset;
} SlPlane;

/// Mesh to world.
typedef struct SlTransform {
    float basis[9];  ///< Column-major.
    double position[3];
} SlTransform;

typedef uint8_t SlMatrixLayout;
enum { SL_MATRIX_COLUMNS, SL_MATRIX_ROWS };

SlStatus sl_transform_from_floats(const float* matrix, SlMatrixLayout layout,
                                  SlTransform* transform, SlError* error);
SlStatus sl_transform_from_doubles(const double* matrix, SlMatrixLayout layout,
                                   SlTransform* transform, SlError* error);

typedef struct SlSplitPosition {
    float value[3];
    float residue[3];
} SlSplitPosition;

SlSplitPosition sl_split_position(double x, double y, double z);

const char* sl_version(void);

#ifdef __cplusplus
}
#endif
