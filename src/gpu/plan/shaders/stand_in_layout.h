// What the conformance kit shares with the shader that takes each pass's place. This file is both
// C++ and GLSL.
#ifndef SIGHTLINE_GPU_STAND_IN_LAYOUT_H
#define SIGHTLINE_GPU_STAND_IN_LAYOUT_H

#ifdef __cplusplus
#include "gpu/shaders/layout.h"
namespace sightline::gpu {
#endif

const uint stand_in_inputs = 5u;  // They are the first bindings.
const uint bind_signal = 5u;      // Later stand-ins read it, to see that this one has finished.
const uint bind_record = 6u;
const uint bind_echo = 7u;  // The inverted stamp, the number of workgroups and the constants.

// The words of a record. They fit the smallest buffer, whichever a back end binds by mistake.
const uint record_stamp = 0u;  // Plus 1, so that a signal cannot pass for it.
const uint record_threads = 1u;
const uint record_depth = 2u;
const uint record_last_stamp = 3u;  // From the last workgroup.
const uint record_old_signal = 4u;
const uint record_firsts = 5u;  // The first word of each input.
const uint record_sums = 10u;
const uint record_words = 15u;

// Software drivers stop a shader that loops for long.
const uint most_summed_words = 1u << 17;

struct StandInConstants {
    uvec4 last_workgroup;  // With the stamp in w.
    uvec4 firsts;          // What the inputs should start with.
    uvec4 counts;          // How many of their words to sum.
    uvec4 rest;            // The fifth input's first word and count, and a texel.
    uvec4 filler0;
    uvec4 filler1;
    uvec4 filler2;
    uvec4 filler3;
};

SHARED_FUNCTION uint summand(uint word, uint index) {
    return (word ^ (word >> 15)) * (index * 2u + 1u);
}

#ifdef __cplusplus
static_assert(sizeof(StandInConstants) == 128);
}  // namespace sightline::gpu
#endif

#endif
