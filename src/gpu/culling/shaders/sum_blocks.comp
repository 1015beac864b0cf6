// Adds up the counters of one run of blocks, for a range with so many that each could not add up all
// those before it.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame.glsl"
#include "own_view.glsl"
#include "block_sums.glsl"

void main() {
    uint run = workgroup_index();
    if (run >= pass.block_count / run_blocks) return;
    find_list();
    uvec2 own = counted_in(block_at(run * run_blocks + THREAD).counter);
    clear_sums();
    barrier();
    add_to_sums(own);
    barrier();
    if (THREAD < 2u) scratch[work.run_sums + run * run_words + list * 2u + THREAD] = THREAD == 0u ? summed_ids : summed_draws;
}
