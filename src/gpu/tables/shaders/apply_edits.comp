// Writes changed rows into the scene's tables: far cheaper than a copy for each row.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "scene_layout.h"
#include "../../shaders/any_width.glsl"

layout(push_constant) uniform pass_constants {
    EditConstants pass;
};
TABLE(bind_uploads, readonly, uvec4, edits);
TABLE(bind_items, writeonly, uvec4, items);
TABLE(bind_leaves, writeonly, uvec4, leaves);
TABLE(bind_rows, writeonly, uvec4, rows);

void main() {
    uint index = workgroup_index() * width + gl_LocalInvocationIndex;
    if (index >= pass.count) return;
    uvec4 value = edits[index];
    uint address = edits[pass.count + index / 4u][index % 4u];
    uint at = address & ((1u << edit_table_shift) - 1u);
    switch (address >> edit_table_shift) {
        case bind_items: items[at] = value; break;
        case bind_leaves: leaves[at] = value; break;
        case bind_rows: rows[at] = value; break;
    }
}
