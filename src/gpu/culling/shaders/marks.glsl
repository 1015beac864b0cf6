// Records what a pass decides: in the marks that lists are written from, the history and the
// tallies. A shader calls begin_marking(), passes a barrier, decides, and ends with finish_marking().

TABLE(bind_history, READ_WRITE, uint, history);

shared uint tallies[tally_count];

// What is added to the first blocks' counters waits here, since all workgroups would queue for them.
shared uint staged_counters[width];

void tally(uint which, uint amount) {
    atomicAdd(tallies[which], amount);
}

// A bit for each lane, in two words: set if it was visible. It is only a hint, so instances can
// change lanes without a word. A leaf and a patch share a row.
uint history_of(uint group) {
    bool in_patch = is_patch(group);
    uint row = in_patch ? group - pass.leaf_count : group;
    return (row * pass.view_capacity + view_index) * 4u + (in_patch ? 2u : 0u);
}

void count_in_block(uint counter, uint list, uint amount) {
    if (list == list_own && counter < width) {
        atomicAdd(staged_counters[counter], amount);
    } else {
        atomicAdd(scratch[work.counters + counter * counter_words + list], amount);
    }
}

// An `extra` is in the combined list but not the pass's own. The counts of its draw and block let
// one more pass compact the marks.
void mark(Key key, bool extra) {
    bool separate = key.draw == no_place;
    atomicOr(scratch[(extra ? work.extra_marks : work.marks) + key.key / 32u], bit_of(key.key));
    count_in_block(key.counter, extra ? list_combined : list_own, separate ? one_draw + 1u : 1u);
    if (separate) return;

    uint count = draw_count_at(work.marks, key.draw);
    if (extra) {
        atomicAdd(scratch[draw_count_at(work.extra_marks, key.draw)], 1u);
        if (atomicOr(scratch[count], draw_has_extras) == 0u) count_in_block(key.draw_counter, list_combined, one_draw);
        return;
    }
    uint before = atomicAdd(scratch[count], 1u);
    if ((before & ~draw_has_extras) == 0u) count_in_block(key.draw_counter, list_own, one_draw);
    if (before == draw_has_extras) count_in_block(key.draw_counter, list_combined, 0u - one_draw);
}

void mark_as_late(Key key) {
    atomicOr(scratch[work.late_marks + key.key / 32u], bit_of(key.key));
    bool separate = key.draw == no_place;
    count_in_block(key.counter, list_late, separate ? one_draw + 1u : 1u);
    if (!separate && atomicAdd(scratch[draw_count_at(work.late_marks, key.draw)], 1u) == 0u) {
        count_in_block(key.draw_counter, list_late, one_draw);
    }
}

// The list's writer clears only where blocks are now.
void clear_stale_marks(uint first, uint step) {
    for (uint i = first; i < pass.counter_count * counter_words; i += step) scratch[work.old_counters + i] = 0u;
    if (work.old_marks == work.marks) return;
    for (uint i = first; i < pass.marks_words; i += step) scratch[work.old_marks + i] = 0u;
}

void begin_marking() {
    if (THREAD < tally_count) tallies[THREAD] = 0u;
    staged_counters[THREAD] = 0u;
}

void finish_marking(uint zero) {
    barrier();
    if (THREAD < tally_count && tallies[THREAD] != 0u) {
        atomicAdd(scratch[view_index * tally_count + THREAD], tallies[THREAD]);
    }
    if (staged_counters[THREAD] != zero) atomicAdd(scratch[work.counters + THREAD * counter_words], staged_counters[THREAD]);
}
