// Takes a pass's place in the conformance kit, and records what the back end gave it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "../../shaders/any_width.glsl"
#include "stand_in_layout.h"

layout(push_constant) uniform pass_constants {
    StandInConstants pass;
};
TABLE(0, readonly, uint, input0);
TABLE(1, readonly, uint, input1);
TABLE(2, readonly, uint, input2);
TABLE(3, readonly, uint, input3);
TABLE(4, readonly, uint, input4);
TABLE(bind_signal, READ_WRITE, uint, signals);
TABLE(bind_record, writeonly, uint, record);
TABLE(bind_echo, writeonly, uvec4, echo);
#ifdef DEPTH
layout(set = 1, binding = 0) uniform sampler2D depth_image;
#endif

#define THREAD gl_LocalInvocationIndex

shared uint sums[stand_in_inputs + 1u];  // The last counts the threads.

// The wrong buffer may be too small, so it is not read past its first word.
#define SUM(index, words, first, count)                                                            \
    if (THREAD == 0u) record[record_firsts + index] = words[0];                                    \
    for (uint i = THREAD; i < (words[0] == first ? min(count, most_summed_words) : 0u); i += width) \
        atomicAdd(sums[index], summand(words[i], i))

void main() {
    uint stamp = pass.last_workgroup.w;
    if (gl_WorkGroupID == pass.last_workgroup.xyz && THREAD == 0u) {
        record[record_last_stamp] = stamp;
        record[record_old_signal] = signals[0];
        signals[0] = stamp;
    }
    if (gl_WorkGroupID != uvec3(0u)) return;

    if (THREAD <= stand_in_inputs) sums[THREAD] = 0u;
    barrier();
    atomicAdd(sums[stand_in_inputs], 1u);
    SUM(0u, input0, pass.firsts.x, pass.counts.x);
    SUM(1u, input1, pass.firsts.y, pass.counts.y);
    SUM(2u, input2, pass.firsts.z, pass.counts.z);
    SUM(3u, input3, pass.firsts.w, pass.counts.w);
    SUM(4u, input4, pass.rest.x, pass.rest.y);
    barrier();
    if (THREAD < stand_in_inputs) record[record_sums + THREAD] = sums[THREAD];
    if (THREAD != 0u) return;

    record[record_stamp] = stamp + 1u;
    record[record_threads] = sums[stand_in_inputs];
#ifdef DEPTH
    record[record_depth] = floatBitsToUint(texelFetch(depth_image, ivec2(pass.rest.zw), 0).x);
#endif
    echo[0] = uvec4(~stamp, gl_NumWorkGroups);
    echo[1] = pass.last_workgroup;
    echo[2] = pass.firsts;
    echo[3] = pass.counts;
    echo[4] = pass.rest;
    echo[5] = pass.filler0;
    echo[6] = pass.filler1;
    echo[7] = pass.filler2;
    echo[8] = pass.filler3;
}
