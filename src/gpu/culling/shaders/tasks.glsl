// Which members this workgroup has. Neighbouring units of work go to different workgroups, since
// they tend to be equally hard.

Task task;
uint own_workgroup;  // Among the task's.
uint groups_to_test;
uint groups_at_front;

uint task_workgroups() {
    return task.workgroups_split % (1u << task_split_shift);
}

uint split() {
    return (task.workgroups_split & ~task_has_open_groups) >> task_split_shift;
}

// Returns false for a workgroup that the dispatch has to spare, which gets a view but no groups.
bool find_task() {
    own_workgroup = workgroup_index();
    task = pass.task;
    bool is_spare = own_workgroup >= task_workgroups();
    if (has(variant, with_rare_work) && pass.first_task != no_place) {
        uvec4 row = view_tables[pass.first_task + (is_spare ? 0u : own_workgroup)];
        task = Task(row.x, row.y, row.z, row.w);
    }
    view_index = task.view_first_workgroup % (1u << task_view_bits);
    own_workgroup -= task.view_first_workgroup >> task_view_bits;
    groups_to_test = groups_at_front = task.group_count;
    if (has(task.workgroups_split, task_has_open_groups)) {
        groups_at_front = scratch[open_count_at(true)];
        groups_to_test = groups_at_front + scratch[open_count_at(false)];
    }
    if (is_spare) groups_to_test = 0u;
    return !is_spare;
}

// The workgroup's units that need a look: each is its group times 64, plus its first lane.
shared uint open_units[width];
shared uint open_unit_count;

// Of the workgroup's unit with this index.
uint place_of(uint index) {
    return (index * task_workgroups() + own_workgroup) >> split();
}

bool has_unit(uint index) {
    return place_of(index) < groups_to_test;
}

// The test that `open_groups` left undone. One of the group's units `speaks` for it.
bool is_hidden(uint group, uint place, bool speaks) {
    float words[footprint_words];
    [[unroll]] for (uint i = 0u; i < footprint_words; ++i) words[i] = uintBitsToFloat(scratch[footprint_at(place) + i]);
    Footprint footprint = Footprint(vec2(words[0], words[1]), vec2(words[2], words[3]), words[4], -1.0);
    uint count = member_count(group);
    if (test_rectangle(footprint, 0.0, most_group_windows, view.size, view.first_cell) != hidden) return false;
    if (speaks) {
        tally_hidden_group(count, footprint);
        if (place < groups_at_front) forget_group(group);
    }
    return true;
}

void open_unit(uint index) {
    uint place = place_of(index);
    if (place >= groups_at_front) place += task.group_count - groups_to_test;
    bool is_listed = has(task.workgroups_split, task_has_open_groups);
    uint group = is_listed ? scratch[task.first_listed + place] : group_at(place, task.group_count, task.first_listed);
    uint lane = ((index * task_workgroups() + own_workgroup) << (finest_split - split())) % group_size;
    if (late_phase && is_listed && pass.opens_early != 0u && is_hidden(group, place, lane == 0u)) return;
    open_units[atomicAdd(open_unit_count, 1u)] = group * group_size + lane;
}

uint open_member_count() {
    return open_unit_count << (finest_split - split());
}

uint open_member(uint index) {
    return open_units[index >> (finest_split - split())] + (index & ((group_size >> split()) - 1u));
}
