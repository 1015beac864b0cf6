// Sets the marks that lists are written from. The counts of their draws and blocks let one more pass
// compact them.

// What is added to the first blocks' counters waits here. Those share a few cache lines, and an H100
// takes 2 ns for each atomic on one line.
shared uint staged_counters[width];

void begin_marking() {
    staged_counters[THREAD] = 0u;
}

// After a barrier. This is one of so many threads that mark for the view.
void finish_marking(uint thread, uint threads) {
    uint end = has(work.flags, work_is_dense) ? work.counters / summarised_words : 0u;
    for (uint i = work.marks / summarised_words + thread; i < end; i += threads) scratch[pass.summary + i] = ~0u;
    if (staged_counters[THREAD] != 0u) atomicAdd(scratch[counter_at(list_own, THREAD)], staged_counters[THREAD]);
}

void summarise(uint word) {
    if (!has(work.flags, work_is_dense)) atomicOr(scratch[pass.summary + word / summarised_words], bit_of(word / 4u));
}

// Returns what the draw's count was.
uint set_mark(uint list, Key key) {
    uint word = mark_at(work.marks, list, key.key);
    atomicOr(scratch[word], bit_of(key.key));
    summarise(word);
    return key.draw == no_place ? 0u : atomicAdd(scratch[draw_count_at(list, key.draw)], 1u);
}

void count_mark(uint list, Key key, uvec2 blocks, bool begins_draw) {
    bool in_one_block = key.draw == no_place || blocks.x == blocks.y;
    uint amount = begins_draw && in_one_block ? one_draw + 1u : 1u;
    if (list == list_own && blocks.x < width) {
        atomicAdd(staged_counters[blocks.x], amount);
    } else {
        atomicAdd(scratch[counter_at(list, blocks.x)], amount);
    }
    if (begins_draw && !in_one_block) atomicAdd(scratch[counter_at(list, blocks.y)], one_draw);
}

// An `extra` is in the combined list but not the pass's own.
void mark(Key key, uvec2 blocks, bool extra) {
    uint list = late_phase && extra ? list_combined : list_own;
    uint before = set_mark(list, key);
    bool begins_draw = (before & ~draw_has_extras) == 0u;
    if (begins_draw && key.draw != no_place) {
        // A draw's counts share a vector.
        uint count = draw_count_at(list_own, key.draw);
        summarise(count);
        if (list == list_combined) begins_draw = atomicOr(scratch[count], draw_has_extras) == 0u;
        if (late_phase && before == draw_has_extras) atomicAdd(scratch[counter_at(list_combined, blocks.y)], 0u - one_draw);
    }
    count_mark(list, key, blocks, begins_draw);
}

void mark_as_late(Key key, uvec2 blocks) {
    count_mark(list_late, key, blocks, set_mark(list_late, key) == 0u);
}
