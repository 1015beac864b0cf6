// Writes the masks of a grid.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "light_pass.glsl"
#include "light_view.glsl"

#define MOST_MASKS max_mask_count
#include "masks.glsl"

void main() {
    write_masks(workgroup_index());
}
