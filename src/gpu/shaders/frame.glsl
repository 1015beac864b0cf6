// The constants of a culling pass, and where this workgroup's view keeps its state.
layout(push_constant) uniform pass_constants {
    CullConstants pass;
};

TABLE(bind_views, readonly, ViewRow, views);
TABLE(bind_view_tables, readonly, uvec4, view_tables);
TABLE(bind_scratch, READ_WRITE, uint, scratch);

#define late_phase has(has(variant, with_either_phase) ? pass.phase_options : variant, with_late_phase)

uint view_index;  // `main` sets it first.

// A small scene waits on chains of loads, so all of the view is fetched at once.
shared ViewConstants view;
shared Casters casters;
shared ViewPlane view_planes[max_view_planes];

// It is ready after the next barrier.
void fetch_view() {
    uint thread = gl_LocalInvocationIndex;
    if (thread == gl_WorkGroupSize.x - 1u) view = views[view_index].constants;
    if (thread < max_view_planes) view_planes[thread] = views[view_index].planes[thread];
    if (thread == max_view_planes) casters = views[view_index].casters;
}

uint view_scratch() {
    return pass.first_view_scratch + view_index * pass.view_scratch_size;
}

uint count_set(uint list) {
    return list == list_early && has(pass.phase_options, with_odd_frame) ? count_set_odd_early : list;
}

// Two words for each block: its ids, and its draws.
uint block_counts(uint set) {
    return view_scratch() + scratch_block_counts + set * pass.block_count * 2u;
}

uint range_counts(uint set) {
    return (view_index * count_sets + set) * pass.range_count;
}

// The early and late lists take turns with one set of marks.
uint key_bits(uint list) {
    return view_scratch() + pass.key_bits + (list == list_combined ? pass.marks_size : 0u);
}

uint draw_counts(uint list) {
    return key_bits(list) + pass.key_words;
}

ListPlace place_of(uint list, uint range) {
    uvec4 row = view_tables[(view_index * pass.lists_per_view + list) * pass.range_count + range];
    return ListPlace(row.x, row.y, row.z, row.w);
}

Command make_command(Draw draw, bool indexed, uint instance_count, uint first_id) {
    uint first_instance = has(variant, with_static_ids) ? 0u : first_id;
    return Command(
        uvec4(draw.count, instance_count, draw.first, indexed ? draw.vertex_offset : first_instance),
        uvec4(first_instance, first_id, draw.mesh, draw.part));
}
