// Moves the frame's counters and visible bits to memory that the host reads, and clears them.

TABLE(bind_report, writeonly, uint, report);

void move_to_report(uint source, uint target) {
    report[target] = scratch[source];
    scratch[source] = 0u;
}

void write_report(uint workgroup) {
    uint index = workgroup * wide_workgroup + gl_LocalInvocationIndex;
    if (index < pass.view_capacity * tally_count) {
        view_index = index / tally_count;
        move_to_report(view_scratch() + scratch_tallies + index % tally_count, index);
    }
    if (index < pass.visible_words) {
        move_to_report(pass.visible_bits + index, pass.view_capacity * tally_count + index);
    }
}
