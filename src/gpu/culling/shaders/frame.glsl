// The constants of a culling pass, and the tables that nearly all of them read.
#include "frame_layout.h"
#include "../../shaders/any_width.glsl"

layout(push_constant) uniform pass_constants {
    CullConstants pass;
};

TABLE(bind_rows, readonly, uvec4, rows);
TABLE(bind_views, readonly, ViewRow, views);
TABLE(bind_view_tables, readonly, uvec4, view_tables);
TABLE(bind_scratch, READ_WRITE, uint, scratch);

#include "../../tables/shaders/rows.glsl"

#define THREAD gl_LocalInvocationIndex
const bool late_phase = (variant & with_late_phase) != 0u;

uint view_index;  // `main` sets it first.

// In a pass that has a view for each z.
uint view_along_z() {
    return pass.task.view_first_workgroup + gl_WorkGroupID.z;
}

uint table_word(uint index) {
    return view_tables[index / 4u][index % 4u];
}

uint bit_of(uint index) {
    return 1u << (index % 32u);
}

bool is_marked(uint marks, uint key) {
    return has(scratch[marks + key / 32u], bit_of(key));
}

uint draw_count_at(uint marks, uint draw) {
    return marks + pass.key_words + draw;
}
