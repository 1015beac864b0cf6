// Writes each instance's word of each list, for conditional rendering, from the marks.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame.glsl"

TABLE(bind_items, readonly, Item, items);
TABLE(bind_leaves, readonly, Leaf, leaves);
TABLE(bind_scratch, readonly, uint, scratch);
TABLE(bind_counts, writeonly, uint, counts);

bool is_marked(uint list, uint key) {
    return has(scratch[mark_at(work.marks, list, key)], bit_of(key));
}

void main() {
    find_list();
    uint index = workgroup_index() * width + THREAD;
    uint leaf = index / group_size;
    if (leaf >= pass.leaf_count) return;
    if (index % group_size >= (leaves[leaf].count_margin & leaf_count_mask)) return;

    Item item = items[index];
    Batch batch = load_batch(item.batch);
    uvec3 words = uvec3(0u);
    for (uint part = 0u; part < part_count(batch); ++part) {
        uint key = key_of(batch, item.place, part).key;
        uint word = 1u + level_of(batch, part);
        if (is_marked(list_own, key)) words[list_own] = words[list_combined] = word;
        if (!has(work.flags, work_splits)) continue;
        if (is_marked(list_combined, key)) words[list_combined] = word;
        if (is_marked(list_late, key)) words[list_late] = word;
    }
    [[unroll]] for (uint list = 0u; list < 3u; ++list) {
        uint first = work.instance_words[list];
        if (first != no_place) counts[first + (item.box.slot_exponent & 0xFFFFFFu)] = words[list];
    }
}
