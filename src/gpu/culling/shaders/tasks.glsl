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

// Returns false for a workgroup that the dispatch has to spare.
bool find_task() {
    own_workgroup = workgroup_index();
    task = pass.task;
    if (own_workgroup >= task_workgroups()) return false;
    if (has(variant, with_rare_work) && pass.first_task != no_place) {
        uvec4 row = view_tables[pass.first_task + own_workgroup];
        task = Task(row.x, row.y, row.z, row.w);
    }
    view_index = task.view_first_workgroup % (1u << task_view_bits);
    own_workgroup -= task.view_first_workgroup >> task_view_bits;
    groups_to_test = groups_at_front = task.group_count;
    if (has(task.workgroups_split, task_has_open_groups)) {
        groups_at_front = scratch[open_count_at(true)];
        groups_to_test = groups_at_front + scratch[open_count_at(false)];
    }
    return true;
}

// Of the workgroup's member with this index.
uint unit_of(uint index) {
    return (index >> (finest_split - split())) * task_workgroups() + own_workgroup;
}

bool has_member(uint index) {
    return unit_of(index) >> split() < groups_to_test;
}

// Its group times 64, plus its lane.
uint member_at(uint index) {
    uint unit = unit_of(index);
    uint place = unit >> split();
    if (place >= groups_at_front) place += task.group_count - groups_to_test;
    uint group = has(task.workgroups_split, task_has_open_groups) ? scratch[task.first_listed + place]
                                                                  : group_at(place, task.group_count, task.first_listed);
    return group * group_size + (unit << (finest_split - split())) % group_size + (index & ((group_size >> split()) - 1u));
}
