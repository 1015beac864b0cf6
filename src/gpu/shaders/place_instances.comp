// Makes the boxes of one leaf from the host's transforms, and fits the leaf around them.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "world_box.glsl"

layout(local_size_x = group_size) in;
layout(push_constant) uniform pass_constants {
    PlaceConstants pass;
};
TABLE(bind_items, READ_WRITE, Item, items);
TABLE(bind_leaves, READ_WRITE, Leaf, leaves);
TABLE(bind_local_boxes, readonly, LocalBox, local_boxes);
TABLE(bind_transforms, readonly, float, transforms);

shared vec3 lows[group_size];
shared vec3 highs[group_size];

const float rounding = 8.0 * float_rounding;

vec3 column_of(uint id, uint column) {
    uint at = pass.first_word + id * pass.stride + column * pass.column_step;
    return vec3(transforms[at], transforms[at + pass.row_step], transforms[at + 2u * pass.row_step]);
}

Item placed(Item item, LocalBox local) {
    item.box.residue_z_flags |= item_untrusted << 16u;
    if (item.id >= pass.transform_count) return item;
    mat3 basis = mat3(column_of(item.id, 0u), column_of(item.id, 1u), column_of(item.id, 2u));
    vec3 position = column_of(item.id, 3u);
    mat3 local_axes = mat3(local.axis_x.xyz, local.axis_y.xyz, local.axis_z.xyz);
    vec3 offset = basis * local.centre.xyz + position;
    mat3 axes = basis * local_axes;
    mat3 magnitudes = mat3(abs(basis[0]), abs(basis[1]), abs(basis[2]));
    float size = sum_of(magnitudes * (abs(local.centre.xyz) + extent_of(local_axes)) + abs(position));
    // By its bits, since a compiler may assume that no float is a NaN.
    if ((floatBitsToUint(size) & 0x7FFFFFFFu) > floatBitsToUint(largest_coordinate)) return item;

    precise vec3 centre = pass.origin + (offset + pass.origin_residue);
    vec3 residue = difference(pass.origin, offset + pass.origin_residue, centre, vec3(0.0));
    item.box.residue_z_flags &= ~(item_untrusted << 16u);
    item.box = pack_box(item.box, centre, residue, axes[0], axes[1], axes[2], size * rounding);
    mat3 gram = transpose(basis) * basis;
    item.scale = sqrt(largest_component(extent_of(gram)));
    return item;
}

void main() {
    uint leaf = workgroup_index();
    uint lane = gl_LocalInvocationIndex;
    if (leaf >= pass.leaf_count) return;
    uint count_margin = leaves[leaf].count_margin;
    uint count = count_margin & leaf_count_mask;
    if (lane < count) {
        uint index = leaf * group_size + lane;
        Item item = items[index];
        if (has(flags_of(item.box), item_transform_on_gpu)) {
            item = placed(item, local_boxes[index]);
            items[index] = item;
        }
        WorldBox box = unpack_box(item.box, vec3(0.0), vec3(0.0));
        vec3 extent = extent_of(box.axes) + box.slack;
        extent += (extent + abs(box.centre)) * (4.0 * float_rounding);
        bool trusted = !has(flags_of(item.box), item_untrusted);
        lows[lane] = trusted ? box.centre - extent : vec3(-largest_coordinate);
        highs[lane] = trusted ? box.centre + extent : vec3(largest_coordinate);
    }
    barrier();
    if (lane != 0u || count == 0u) return;
    vec3 low = lows[0], high = highs[0];
    for (uint i = 1u; i < count; ++i) {
        low = min(low, lows[i]);
        high = max(high, highs[i]);
    }
    bool bounded = largest_component(high - low) < largest_coordinate;
    leaves[leaf].low = low;
    leaves[leaf].high = high;
    leaves[leaf].count_margin = (count_margin & ~leaf_unbounded) | (bounded ? 0u : leaf_unbounded);
}
