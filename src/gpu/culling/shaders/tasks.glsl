// Which groups and members this workgroup has. A unit of work is a slice of a group, and
// neighbouring units go to different workgroups, since they tend to be equally hard.

Task task;
uint own_workgroup;  // Among the task's.
uint task_workgroups;
uint split;

// Returns false for a workgroup that the dispatch has to spare.
bool find_task() {
    own_workgroup = workgroup_index();
    task = pass.task;
    if (own_workgroup >= (task.workgroups_split & ((1u << task_split_shift) - 1u))) return false;
    if (pass.first_task != no_place) {
        uvec4 row = view_tables[pass.first_task + own_workgroup];
        task = Task(row.x, row.y, row.z, row.w);
    }
    view_index = task.view_first_workgroup & ((1u << task_view_bits) - 1u);
    own_workgroup -= task.view_first_workgroup >> task_view_bits;
    task_workgroups = task.workgroups_split & ((1u << task_split_shift) - 1u);
    split = task.workgroups_split >> task_split_shift;
    return true;
}

bool unit_exists(uint own_index) {
    return (own_index * task_workgroups + own_workgroup) >> split < task.group_count;
}

// Its group times 64, plus its first lane.
uint unit_at(uint own_index) {
    uint unit = own_index * task_workgroups + own_workgroup;
    uint index = unit >> split;
    uint listed = task.group_count - pass.patch_count;
    uint group = index >= listed                 ? pass.leaf_count + index - listed
                 : task.first_listed == no_place ? index
                                                 : table_word(task.first_listed + index);
    return group * group_size + (unit << (finest_split - split)) % group_size;
}

shared uint open_units[width * units_per_thread];
shared uint open_count;

uint open_members() {
    return split == finest_split ? width : open_count << (finest_split - split);
}

// Like a unit, with its own lane.
uint member_at(uint index) {
    if (split == finest_split) return unit_exists(index) ? unit_at(index) : no_place;
    uint unit = index >> (finest_split - split);
    return unit < open_count ? open_units[unit] + index % (group_size >> split) : no_place;
}
