// Tests each group of a view, and lists those whose members `cull` must look at.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "box_tests.glsl"

bool opens(Group group, bool was_visible) {
    if (!looks_at_newcomers()) return was_visible;
    ScreenBox box = project(group.box, view.lens);
    if (group.count == 0u || !has(group.layers, view.layers)) return false;
    if (!group.bounded) return true;
    if (is_outside_view(group.box, box)) return false;
    if (late_phase && pass.has_depth == 0u) return true;

    Footprint footprint = footprint_of(with_depth_tolerance(box));
    if (!is_decisive()) return was_visible || is_large(footprint);
    if (test_depth(group.box, footprint, box.reach, 4) != hidden) return true;
    tally(tally_with_group, group.count);
    tally(tally_weights + tally_with_group, fill_weight(footprint));
    return false;
}

void test_group(uint group) {
    uint at = history_of(group);
    bool was_visible = (history[at] | history[at + 1u]) != 0u;
    if (opens(load_group(group), was_visible)) {
        // Apart, since a driver merges the atomics of neighbouring threads only if they have one address.
        uint place = was_visible ? atomicAdd(scratch[open_count_at(true)], 1u)
                                 : work.group_count - 1u - atomicAdd(scratch[open_count_at(false)], 1u);
        scratch[work.open_groups + place] = group;
    } else if (was_visible && is_decisive()) {
        history[at] = history[at + 1u] = 0u;
    }
}

void main() {
    find_list();
    uint fetched = begin_tallies();
    barrier();
    uint index = workgroup_index() * width + THREAD;
    if (index < work.group_count) test_group(group_at(index, work.group_count, work.first_listed));
    finish_tallies(fetched);
}
