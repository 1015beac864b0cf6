// Expands the masks to lists. A tile has the lights in both its column's mask and its row's.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#define ANY_WIDTH
#include "light_pass.glsl"
#include "light_view.glsl"

uvec2 tile;

uvec4 tile_bits(uint vector) {
    return load_mask(tile.x, vector) & load_mask(pass.columns + tile.y, vector);
}

bool may_reach_tile(LightShape shape) {
    return true;
}

#include "lists.glsl"

void main() {
    uint index = workgroup_index();
    if (index >= pass.tiles) return;
    tile = uvec2(index % pass.columns, index / pass.columns);
    write_lists();
}
