// What stands in for a host's clears and copies. This file is both C++ and GLSL.
#ifndef SIGHTLINE_GPU_TRANSFER_LAYOUT_H
#define SIGHTLINE_GPU_TRANSFER_LAYOUT_H

#ifdef __cplusplus
#include "gpu/shaders/layout.h"
namespace sightline::gpu {
#endif

const uint bind_transfer_source = 0u;
const uint bind_transfer_target = 1u;

const uint transfer_width = 128u;
const uint transfer_workgroup_words = 1024u;

struct TransferConstants {
    uint words;
    uint first_target;
    uint value;  // Of a fill.
};

#ifdef __cplusplus
}  // namespace sightline::gpu
#endif

#endif
