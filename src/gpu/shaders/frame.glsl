// The constants of a culling pass, and where this workgroup's view keeps its state.
layout(push_constant) uniform pass_constants {
    CullConstants pass;
};

TABLE(bind_views, readonly, ViewConstants, views);
TABLE(bind_scratch, READ_WRITE, uint, scratch);

#define VIEW_INDEX (pass.first_view + gl_WorkGroupID.z)
#define late_phase has(has(variant, with_either_phase) ? pass.phase_options : variant, with_late_phase)

// A small scene waits on chains of loads, so one thread fetches all of the view at once.
shared ViewConstants view;

// It is ready after the next barrier.
void fetch_view() {
    if (gl_LocalInvocationIndex == gl_WorkGroupSize.x - 1u) view = views[VIEW_INDEX];
}

uint view_scratch() {
    return pass.first_view_scratch + VIEW_INDEX * pass.view_scratch_size;
}

uint count_set(uint list) {
    return list == list_early && has(pass.phase_options, with_odd_frame) ? count_set_odd_early : list;
}

// Two words for each block: its ids, and its draws.
uint block_counts(uint set) {
    return view_scratch() + scratch_block_counts + set * pass.block_count * 2u;
}

uint range_counts(uint set) {
    return (VIEW_INDEX * count_sets + set) * pass.range_count;
}

// The early and late lists take turns with one set of marks.
uint key_bits(uint list) {
    return view_scratch() + pass.key_bits + (list == list_combined ? pass.marks_size : 0u);
}

uint draw_counts(uint list) {
    return key_bits(list) + pass.key_words;
}

uint list_index(uint list) {
    return VIEW_INDEX * pass.lists_per_view + list;
}

Command make_command(Draw draw, bool indexed, uint instance_count, uint first_id) {
    uint first_instance = has(variant, with_static_ids) ? 0u : first_id;
    return Command(
        uvec4(draw.count, instance_count, draw.first, indexed ? draw.vertex_offset : first_instance),
        uvec4(first_instance, first_id, draw.mesh, draw.part));
}
