// Takes instances that have moved out of the marks of a reused list, since they may now need another
// level or be out of their range of distances. The late phase then finds them to be new.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame.glsl"

void main() {
    view_index = view_along_z();
    ViewWork work = views[view_index].work;
    uint index = workgroup_index() * width + THREAD;
    if (index >= pass.entry_count || !has(work.flags, work_retracts)) return;
    Batch batch = load_batch(table_word(pass.first_entry + index * 2u));
    uint place = table_word(pass.first_entry + index * 2u + 1u);
    for (uint part = 0u; part < part_count(batch); ++part) {
        Key key = key_of(batch, place, part);
        if (!is_marked(work.marks, key.key)) continue;
        // An instance can be listed twice.
        if (!has(atomicAnd(scratch[work.marks + key.key / 32u], ~bit_of(key.key)), bit_of(key.key))) continue;
        bool ends_draw = key.draw == no_place ||
                         (atomicAdd(scratch[draw_count_at(work.marks, key.draw)], ~0u) & ~draw_has_extras) == 1u;
        if (ends_draw && key.draw != no_place) scratch[draw_count_at(work.marks, key.draw)] = 0u;
        uint draw_counter = key.draw == no_place ? key.counter : key.draw_counter;
        atomicAdd(scratch[work.counters + key.counter * counter_words], ~0u);
        if (ends_draw) atomicAdd(scratch[work.counters + draw_counter * counter_words], 0u - one_draw);
        atomicAdd(scratch[view_index * tally_count + tally_retracted], 1u);
    }
}
