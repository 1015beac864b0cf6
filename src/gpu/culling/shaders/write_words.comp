// Writes each instance's word of each list, for conditional rendering, from the marks.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame.glsl"

TABLE(bind_items, readonly, Item, items);
TABLE(bind_leaves, readonly, Leaf, leaves);
TABLE(bind_counts, writeonly, uint, counts);

void main() {
    ViewWork work = views[view_along_z()].work;
    uint index = workgroup_index() * width + THREAD;
    uint leaf = index / group_size;
    if (work.instance_words == uvec4(no_place) || leaf >= pass.leaf_count) return;
    if (index % group_size >= (leaves[leaf].count_margin & leaf_count_mask)) return;

    Item item = items[index];
    Batch batch = load_batch(item.batch);
    uvec3 words = uvec3(0u);
    for (uint part = 0u; part < part_count(batch); ++part) {
        uint key = key_of(batch, item.place, part).key;
        uint word = 1u + level_of(batch, part);
        bool own = is_marked(work.marks, key);
        if (own) words[list_own] = word;
        if (has(work.flags, work_splits) && (own || is_marked(work.extra_marks, key))) {
            words[list_combined] = word;
            if (is_marked(work.late_marks, key)) words[list_late] = word;
        }
    }
    [[unroll]] for (uint list = 0u; list < 3u; ++list) {
        uint first = work.instance_words[list];
        if (first != no_place) counts[first + (item.box.slot_exponent & 0xFFFFFFu)] = words[list];
    }
}
