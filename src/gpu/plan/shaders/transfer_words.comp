// Fills or copies words, for a host that has no command to.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "transfer_layout.h"

layout(local_size_x = transfer_width) in;
layout(push_constant) uniform pass_constants {
    TransferConstants pass;
};
#ifdef COPIES
TABLE(bind_transfer_source, readonly, uint, source);
#endif
TABLE(bind_transfer_target, writeonly, uint, target);

void main() {
    uint first = workgroup_index() * transfer_workgroup_words;
    uint end = min(first + transfer_workgroup_words, pass.words);
    for (uint word = first + gl_LocalInvocationIndex; word < end; word += transfer_width) {
#ifdef COPIES
        target[pass.first_target + word] = source[word];
#else
        target[pass.first_target + word] = pass.value;
#endif
    }
}
