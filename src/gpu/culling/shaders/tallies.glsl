// What a pass that tests groups or members notes down: the view's tallies, and its history. It calls
// begin_tallies(), passes a barrier, decides, and ends with finish_tallies().

TABLE(bind_scratch, READ_WRITE, uint, scratch);
TABLE(bind_history, READ_WRITE, uint, history);

shared uint tallies[tally_count];

void tally(uint which, uint amount) {
    atomicAdd(tallies[which], amount);
}

// A small scene waits on chains of loads, so this also brings all of the view into the cache at
// once. It returns a word of that, which `finish_tallies` pretends to need.
uint begin_tallies() {
    if (THREAD < tally_count) tallies[THREAD] = 0u;
    return view_tables[view_index * view_row_vectors + min(THREAD, view_row_vectors - 1u)].x;
}

// After a barrier.
void finish_tallies(uint fetched) {
    if (THREAD < tally_count && tallies[THREAD] != 0u) atomicAdd(scratch[tally_at(THREAD)], tallies[THREAD]);
    if ((fetched & pass.zero) != 0u) scratch[0] = 0u;
}

// A bit for each lane, in two words: set if it was visible. It is only a hint, so instances can
// change lanes without a word. A leaf and a patch share a row.
uint history_of(uint group) {
    bool in_patch = is_patch(group);
    uint row = in_patch ? group - pass.leaf_count : group;
    return (row * pass.view_capacity + view_index) * 4u + (in_patch ? 2u : 0u);
}

// Open groups that were visible are listed from the front, and the others from the back. The first
// are far more work, so that lets them be dealt out evenly, and first.
uint open_count_at(bool was_visible) {
    return tally_at(tally_open_groups + (late_phase ? 2u : 0u) + (was_visible ? 0u : 1u));
}

uint footprint_at(uint place) {
    return work.open_groups + work.group_count + place * footprint_words;
}
