// Makes the boxes of one leaf from transforms, and fits the leaf around them. The transforms are the
// scene's, as it holds them, or with FROM_HOST those in the host's buffer.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "world_box.glsl"

layout(local_size_x = group_size) in;
layout(push_constant) uniform pass_constants {
    PlaceConstants pass;
};
TABLE(bind_items, READ_WRITE, Item, items);
TABLE(bind_leaves, READ_WRITE, Leaf, leaves);
TABLE(bind_rows, READ_WRITE, uvec4, rows);
TABLE(bind_uploads, readonly, uvec4, uploads);

#include "rows.glsl"

// A point of the mesh is at `origin + origin_residue + position + basis * point`.
struct Placement {
    mat3 basis;
    vec3 position;
    vec3 origin;
    vec3 origin_residue;
    bool known;
};

// By its bits, since a compiler may assume that no float is a NaN.
bool is_in_range(vec3 v) {
    return all(lessThanEqual(floatBitsToUint(v) & 0x7FFFFFFFu, uvec3(floatBitsToUint(largest_coordinate))));
}

#ifdef FROM_HOST
TABLE(bind_transforms, readonly, float, transforms);

vec3 column_of(uint id, uint column) {
    uint at = pass.first_word + id * pass.stride + column * pass.column_step;
    return vec3(transforms[at], transforms[at + pass.row_step], transforms[at + 2u * pass.row_step]);
}

Placement placement_of(PlacedLeaf job, uint lane, uint id) {
    bool known = id < pass.transform_count;
    id = known ? id : 0u;
    return Placement(mat3(column_of(id, 0u), column_of(id, 1u), column_of(id, 2u)), column_of(id, 3u),
                     pass.origin, pass.origin_residue, known);
}
#else
// The words of a double, as a float and the rest. One that is too large gives a float that is too.
vec2 split_double(uvec2 words) {
    int exponent = int((words.y >> 20u) & 0x7FFu) - 1023;
    if (exponent < -60) return vec2(0.0);
    uint scale = (words.y & 0x80000000u) | (uint(min(exponent, 100) + 127) << 23u);
    float value = uintBitsToFloat(scale | ((words.y & 0xFFFFFu) << 3u) | (words.x >> 29u));
    return vec2(value, uintBitsToFloat(scale) * (float(words.x & 0x1FFFFFFFu) * exp2(-52.0)));
}

Placement placement_of(PlacedLeaf job, uint lane, uint id) {
    uint at = job.transforms + lane * 4u;
    vec4 a = uintBitsToFloat(uploads[at]), b = uintBitsToFloat(uploads[at + 1u]);
    uvec4 c = uploads[at + 2u], d = uploads[at + 3u];
    vec2 x = split_double(c.zw), y = split_double(d.xy), z = split_double(d.zw);
    return Placement(mat3(a, b, uintBitsToFloat(c.x)), vec3(0.0), vec3(x.x, y.x, z.x), vec3(x.y, y.y, z.y), true);
}
#endif

// As a float and its residue.
mat2x3 place_point(Placement at, vec3 point) {
    precise vec3 offset = at.basis * point + at.position + at.origin_residue;
    precise vec3 value = at.origin + offset;
    return mat2x3(value, difference(at.origin, offset, value, vec3(0.0)));
}

Item placed(Item item, LocalBox local, Placement at) {
    item.box.residue_z_flags |= item_untrusted << 16u;
    if (!at.known || !is_in_range(at.basis[0]) || !is_in_range(at.basis[1]) || !is_in_range(at.basis[2]) ||
        !is_in_range(at.position) || !is_in_range(at.origin)) {
        return item;
    }
    mat3 local_axes = mat3(local.x.xyz, local.y.xyz, local.z.xyz);
    vec3 local_centre = vec3(local.x.w, local.y.w, local.z.w);
    mat3 magnitudes = mat3(abs(at.basis[0]), abs(at.basis[1]), abs(at.basis[2]));
    float size = sum_of(magnitudes * (abs(local_centre) + extent_of(local_axes)) + abs(at.position));
    if (!is_in_range(vec3(size))) return item;

    mat2x3 centre = place_point(at, local_centre);
    mat3 axes = at.basis * local_axes;
    item.box.residue_z_flags &= ~(item_untrusted << 16u);
    item.box = pack_box(item.box, centre[0], centre[1], axes[0], axes[1], axes[2], size * (8.0 * float_rounding));
    float scale = max(sqrt(largest_component(extent_of(transpose(at.basis) * at.basis))), least_scale);
    if (has(flags_of(item.box), item_ranged)) {
        mat2x3 anchor = place_point(at, load_distances(item.detail).local_anchor.xyz);
        rows[item.detail] = floatBitsToUint(vec4(anchor[0], scale));
        rows[item.detail + 1u] = floatBitsToUint(vec4(anchor[1], 0.0));
    } else {
        item.detail = floatBitsToUint(scale);
    }
    return item;
}

shared vec3 lows[group_size];
shared vec3 highs[group_size];

void merge(uint lane, uint step) {
    [[unroll]] for (uint i = 1u; i < 8u; ++i) {
        lows[lane] = min(lows[lane], lows[lane + i * step]);
        highs[lane] = max(highs[lane], highs[lane + i * step]);
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    if (workgroup_index() >= pass.leaf_count) return;
    uvec4 words = uploads[workgroup_index()];
    PlacedLeaf job = PlacedLeaf(words.x, words.y, words.z, words.w);
    lows[lane] = vec3(largest_coordinate);
    highs[lane] = vec3(-largest_coordinate);
    if (lane < job.count) {
        uint index = job.leaf * group_size + lane;
        Item item = items[index];
        LocalBox local = load_local_box(job.boxes + lane * local_box_vectors);
        Placement at = placement_of(job, lane, item.id);
        if (has(flags_of(item.box), item_placed)) {
            item = placed(item, local, at);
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
    if (lane < 8u) merge(lane, 8u);
    barrier();
    if (lane != 0u) return;
    merge(0u, 1u);
    bool bounded = largest_component(highs[0] - lows[0]) < largest_coordinate;
    leaves[job.leaf].low = lows[0];
    leaves[job.leaf].high = highs[0];
    uint count_margin = leaves[job.leaf].count_margin;
    leaves[job.leaf].count_margin = (count_margin & ~leaf_unbounded) | (bounded ? 0u : leaf_unbounded);
}
