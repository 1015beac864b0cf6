// Takes instances that have moved out of the marks of a reused list, since they may now need another
// level or be out of their range of distances. The late phase then finds them to be new.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame.glsl"

TABLE(bind_scratch, READ_WRITE, uint, scratch);

void main() {
    find_list();
    uint index = workgroup_index() * width + THREAD;
    if (index >= pass.entry_count) return;
    Batch batch = load_batch(table_word(pass.first_entry + index * 2u));
    uint place = table_word(pass.first_entry + index * 2u + 1u);
    for (uint part = 0u; part < part_count(batch); ++part) {
        Key key = key_of(batch, place, part);
        uint word = mark_at(work.marks, list_own, key.key);
        if (!has(scratch[word], bit_of(key.key))) continue;
        // An instance can be listed twice.
        if (!has(atomicAnd(scratch[word], ~bit_of(key.key)), bit_of(key.key))) continue;
        bool separate = key.draw == no_place;
        uvec2 blocks = blocks_of(key);
        atomicAdd(scratch[counter_at(list_own, blocks.x)], 0u - (separate ? one_draw + 1u : 1u));
        if (!separate && (atomicAdd(scratch[draw_count_at(list_own, key.draw)], ~0u) & ~draw_has_extras) == 1u) {
            atomicAdd(scratch[counter_at(list_own, blocks.y)], 0u - one_draw);
        }
        atomicAdd(scratch[tally_at(tally_retracted)], 1u);
    }
}
