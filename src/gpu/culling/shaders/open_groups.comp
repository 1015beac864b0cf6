// Tests each group of a view, and lists those whose members `cull` must look at.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "box_tests.glsl"

bool opens(Group group, bool was_visible, inout Footprint footprint) {
    if (!looks_at_newcomers()) return was_visible;
    ScreenBox box = project(group.box, view.lens);
    if (group.count == 0u || !has(group.layers, view.layers)) return false;
    if (!group.bounded) return true;
    if (is_outside_view(group.box, box)) return false;

    footprint = footprint_of(with_depth_tolerance(box));
    if (!is_decisive()) return was_visible || is_large(footprint);
    if (late_phase && pass.opens_early != 0u) {
        footprint.low -= box.reach;
        footprint.high += box.reach;
        return true;
    }
    if (test_depth(group.box, footprint, box.reach, most_group_windows) != hidden) return true;
    tally_hidden_group(group.count, footprint);
    return false;
}

void test_group(uint group) {
    bool was_visible = (history[history_of(group)] | history[history_of(group) + 1u]) != 0u;
    Footprint footprint = everywhere;
    if (!opens(load_group(group), was_visible, footprint)) {
        if (was_visible && is_decisive()) forget_group(group);
        return;
    }
    // Apart, since a driver merges the atomics of neighbouring threads only if they have one address.
    uint place = was_visible ? atomicAdd(scratch[open_count_at(true)], 1u)
                             : work.group_count - 1u - atomicAdd(scratch[open_count_at(false)], 1u);
    scratch[work.open_groups + place] = group;
    if (!late_phase || pass.opens_early == 0u) return;
    uvec4 corners = floatBitsToUint(vec4(footprint.low, footprint.high));
    [[unroll]] for (uint i = 0u; i < 4u; ++i) scratch[footprint_at(place) + i] = corners[i];
    scratch[footprint_at(place) + 4u] = floatBitsToUint(footprint.nearest);
}

void main() {
    find_list();
    uint fetched = begin_tallies();
    barrier();
    uint index = workgroup_index() * width + THREAD;
    if (index < work.group_count) test_group(group_at(index, work.group_count, work.first_listed));
    barrier();
    finish_tallies(fetched);
}
