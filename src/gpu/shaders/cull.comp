// Both phases of culling: a test of each group, then of the members of those that passed. A small
// scene skips the first, and a very large one does the two in separate dispatches.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = wide_workgroup) in;

#include "frame.glsl"
#include "verdicts.glsl"

TABLE(bind_leaves, readonly, Leaf, leaves);

shared uint first_queued;

uint group_queue_size(uint set) {
    return view_scratch() + scratch_group_queue_sizes + set;
}

uint group_queue() {
    return view_scratch() + pass.queue + (has(variant, with_tight_tests) ? queue_capacity : 0u);
}

// Zeroes the counts that this frame's late phase, and the next frame's early phase, add to.
void clear_counts(uint first, uint step) {
    for (uint i = first; i <= max(pass.block_count * 2u, pass.range_count); i += step) {
        [[unroll]] for (uint set = 0u; set < count_sets; ++set) {
            if (set == count_set(list_early)) continue;
            if (i == 0u) scratch[group_queue_size(set)] = 0u;
            if (i < pass.range_count) counts[range_counts(set) + i] = 0u;
            if (i < pass.block_count * 2u) scratch[block_counts(set) + i] = 0u;
        }
    }
    if (first == 0u) scratch[view_scratch() + scratch_queue_size] = 0u;
}

uint group_at(Task task, uint index) {
    uint listed = task.group_count - pass.patch_count;
    if (index >= listed) return pass.leaf_count + index - listed;
    if (task.first_listed == no_place) return index;
    index += task.first_listed;
    return view_tables[index / 4u][index % 4u];
}

// Each way of working starts its loads before the barrier that the view arrives with.
void test_groups(Task task, uint workgroup, uint thread) {
    // With a queue, neighbouring threads can read neighbouring leaves: it evens out the work.
    uint index = has(variant, with_group_queue) ? workgroup * wide_workgroup + thread
                                                : thread * task.workgroups + workgroup;
    bool exists = index < task.group_count;
    uint group = exists ? group_at(task, index) : 0u;
    Leaf leaf;
    uvec2 was_visible;
    if (exists && !is_patch(group)) leaf = leaves[group];
    if (exists) was_visible = load_history(group);
    if (thread == 0u) open_count = 0u;
    barrier();
    if (exists) test_group(group, leaf, was_visible);
    barrier();
}

void test_open_groups(uint thread) {
    uint lane = thread % group_size;
    for (uint i = thread / group_size; i < open_count; i += groups_at_once) {
        OpenGroup open = open_groups[i];
        test_member(open, lane, load_item(open.index, lane));
    }
}

void queue_open_groups(uint thread) {
    if (thread == 0u && open_count != 0u) {
        first_queued = atomicAdd(scratch[group_queue_size(count_set(own_list))], open_count);
    }
    barrier();
    if (thread < open_count) scratch[group_queue() + first_queued + thread] = open_groups[thread].index;
}

OpenGroup load_group(uint group) {
    return OpenGroup(group, member_count(group, leaves[is_patch(group) ? 0u : group]), load_history(group));
}

void test_queued_groups(Task task, uint workgroup, uint thread) {
    uint lane = thread % group_size;
    uint queued = scratch[group_queue_size(count_set(own_list))];
    uint step = task.workgroups * groups_at_once;
    uint i = workgroup * groups_at_once + thread / group_size;
    uint next = i < queued ? scratch[group_queue() + i] : 0u;
    barrier();
    for (; i < queued; i += step) {
        uint group = next;
        if (i + step < queued) next = scratch[group_queue() + i + step];
        test_member(load_group(group), lane, load_item(group, lane));
    }
}

void test_every_group(Task task, uint workgroup, uint thread) {
    uint index = thread / group_size * task.workgroups + workgroup;
    bool exists = index < task.group_count;
    OpenGroup group;
    Item item;
    if (exists) {
        index = group_at(task, index);
        item = load_item(index, thread % group_size);
        group = load_group(index);
    }
    barrier();
    if (exists) test_member(group, thread % group_size, item);
}

void main() {
    uint workgroup = workgroup_index();
    uint thread = gl_LocalInvocationIndex;
    if (workgroup >= pass.task.workgroups) return;
    Task task = pass.task;
    if (pass.first_task != no_place) {
        uvec4 row = view_tables[pass.first_task + workgroup];
        task = Task(row.x, row.y, row.z, row.w);
    }
    view_index = task.view_first_workgroup & ((1u << task_view_bits) - 1u);
    workgroup -= task.view_first_workgroup >> task_view_bits;
    fetch_view();
    begin_keeping();
    if (has(variant, with_group_tests)) test_groups(task, workgroup, thread);
    // SPIRV-Cross cannot translate a switch on a specialisation constant itself.
    uint way = variant & (with_group_tests | with_group_queue);
    switch (way) {
        case with_group_tests: test_open_groups(thread); break;
        case with_group_tests | with_group_queue: queue_open_groups(thread); break;
        case with_group_queue: test_queued_groups(task, workgroup, thread); break;
        default: test_every_group(task, workgroup, thread); break;
    }
    if (!late_phase) clear_counts(workgroup * wide_workgroup + thread, task.workgroups * wide_workgroup);
    finish_keeping();
}
