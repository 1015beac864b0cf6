// The constants of a culling pass, the tables that nearly all of them read, and where things lie in
// the scratch buffer.
#include "frame_layout.h"
#include "../../shaders/any_width.glsl"

layout(push_constant) uniform pass_constants {
    CullConstants pass;
};

TABLE(bind_rows, readonly, uvec4, rows);
TABLE(bind_views, readonly, ViewRow, views);
TABLE(bind_view_tables, readonly, uvec4, view_tables);

#include "../../tables/shaders/rows.glsl"
#include "own_view.glsl"

#define THREAD gl_LocalInvocationIndex
const bool late_phase = (variant & with_late_phase) != 0u;

uint view_index;  // `main` sets it first.

uint table_word(uint index) {
    return view_tables[index / 4u][index % 4u];
}

// In a pass that has a list for each z: sets the view, and returns the word that names the list.
uint find_list() {
    uint own = gl_WorkGroupID.z;
    Layers layers = as_layers(pass.task);
    uint word = own < layers.first_view_lists ? layers.first_view * 4u + own : table_word(layers.first_word + own);
    view_index = word / 4u % (1u << task_view_bits);
    return word;
}

uint bit_of(uint index) {
    return 1u << (index % 32u);
}

uint mark_at(uint marks, uint list, uint key) {
    return marks + list * pass.key_words + key / 32u;
}

uint draw_count_at(uint list, uint draw) {
    return work.draw_counts + (draw << work.draw_shift) + list;
}

uint counter_at(uint list, uint block) {
    return work.counters + list * pass.counter_count + block;
}

uint tally_at(uint which) {
    return view_index * tally_count + which;
}
