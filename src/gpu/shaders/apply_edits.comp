// Writes changed rows into the scene's tables: far cheaper than a copy for each row.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = wide_workgroup) in;
layout(push_constant) uniform pass_constants {
    EditConstants pass;
};
TABLE(bind_edits, readonly, uvec4, edits);
TABLE(bind_items, writeonly, uvec4, items);
TABLE(bind_leaves, writeonly, uvec4, leaves);
TABLE(bind_batches, writeonly, uvec4, batches);
TABLE(bind_draws, writeonly, uvec4, draws);
TABLE(bind_blocks, writeonly, uvec4, blocks);
TABLE(bind_clusters, writeonly, uvec4, clusters);
TABLE(bind_patches, writeonly, uvec4, patches);
TABLE(bind_local_boxes, writeonly, uvec4, local_boxes);

void main() {
    uint index = workgroup_index() * wide_workgroup + gl_LocalInvocationIndex;
    if (index >= pass.count) return;
    uvec4 value = edits[index];
    uint address = edits[pass.count + index / 4u][index % 4u];
    uint at = address & ((1u << edit_table_shift) - 1u);
    switch (address >> edit_table_shift) {
        case bind_items: items[at] = value; break;
        case bind_leaves: leaves[at] = value; break;
        case bind_batches: batches[at] = value; break;
        case bind_draws: draws[at] = value; break;
        case bind_blocks: blocks[at] = value; break;
        case bind_clusters: clusters[at] = value; break;
        case bind_patches: patches[at] = value; break;
        case bind_local_boxes: local_boxes[at] = value; break;
    }
}
