// Adds up the ids and draws that blocks have in one list, in all threads together.

uint list;

// Along z are all the lists to write. The first view's need no look-up.
void find_list() {
    uint own = gl_WorkGroupID.z;
    uint word = own < pass.task.group_count ? pass.task.view_first_workgroup * 4u + own : table_word(pass.task.first_listed + own);
    view_index = word / 4u;
    list = word % 4u;
}

shared uint summed_ids, summed_draws;

Block block_at(uint index) {
    return load_block(pass.block_rows + index * block_vectors);
}

uvec2 counted_in(uint counter) {
    uint at = work.counters + counter * counter_words;
    uint word = scratch[at + list] + (list == list_combined ? scratch[at + list_own] : 0u);
    return uvec2(word % one_draw, word / one_draw);
}

// A barrier comes between these two, and before the sums are read.
void clear_sums() {
    if (THREAD == 0u) summed_ids = summed_draws = 0u;
}

void add_to_sums(uvec2 own) {
    if (own.x != 0u) atomicAdd(summed_ids, own.x);
    if (own.y != 0u) atomicAdd(summed_draws, own.y);
}
