// Records what a pass decided about a candidate: in the lists, the history and the counters. A
// shader calls begin_keeping(), passes a barrier, decides, and ends with finish_keeping().

TABLE(bind_history, READ_WRITE, uint, history);
TABLE(bind_draws, readonly, Draw, draws);
TABLE(bind_commands, writeonly, Command, commands);
TABLE(bind_counts, READ_WRITE, uint, counts);
TABLE(bind_ids, writeonly, uint, ids);

const bool unordered = (variant & with_unordered_draws) != 0u;
#define own_list (late_phase ? list_late : list_early)

shared uint tallies[tally_count];

// Unordered draws wait here, so that a workgroup makes one global atomic for each range.
const uint staged_ranges = 32u;
const uint staged_capacity = unordered ? 512u : 1u;
shared uvec4 staged[staged_capacity];  // Draw, id, place among the range's, and the batch's flags.
shared uint staged_count;
shared uint staged_in_range[staged_ranges];
ListPlace own_place;  // Of the range with this thread's number.

// Likewise the ids of the first blocks, whose few counters all workgroups would queue for.
const uint staged_blocks = unordered ? 0u : gl_WorkGroupSize.x;
shared uint staged_in_block[gl_WorkGroupSize.x];

void tally(uint which, uint amount) {
    if (has(variant, with_counters)) atomicAdd(tallies[which], amount);
}

// A bit for each lane, in two words: set if it was visible. A leaf and a patch share a row.
uint history_of(uint group) {
    bool in_patch = is_patch(group);
    uint row = in_patch ? group - pass.leaf_count : group;
    return (row * pass.view_capacity + view_index) * 4u + (in_patch ? 2u : 0u);
}

void flip_history(uint group, uint lane) {
    atomicXor(history[history_of(group) + lane / 32u], 1u << (lane % 32u));
}

// Returns the first of them. An unordered command and its id have the same index.
uint claim_commands(ListPlace place, uint count) {
    return place.first_command + atomicAdd(counts[range_counts(count_set(own_list)) + place.count_index], count);
}

void write_unordered(Draw draw, uint id, uint at, bool indexed) {
    commands[at] = make_command(draw, indexed, 1u, at);
    ids[at] = id;
}

void append_unordered(uint draw, uint id, Batch batch) {
    uint range = batch.flags_range >> batch_range_shift;
    uint slot = range < staged_ranges ? atomicAdd(staged_count, 1u) : staged_capacity;
    if (slot < staged_capacity) {
        uint place = atomicAdd(staged_in_range[range], 1u);
        staged[slot] = uvec4(draw, id, place, batch.flags_range);
    } else {
        write_unordered(draws[draw], id, claim_commands(place_of(own_list, range), 1u), has(batch.flags_range, batch_indexed));
    }
}

// Sets the key's bit, and counts it for its draw and block, so that one more pass can compact.
void mark_key(uint list, Candidate candidate, Batch batch, uint part) {
    bool separate = has(variant, with_separate_draws);
    uint key = batch.first_key + part * batch.capacity + candidate.place;
    uint draw = batch.first_draw + (separate ? key - batch.first_key : part);
    uint draw_key = separate ? key : key - candidate.place;
    uint blocks = block_counts(count_set(list));
    scratch[batch.first_member + candidate.place] = candidate.id;
    atomicOr(scratch[key_bits(list) + key / 32u], 1u << (key % 32u));
    uint block = key >> pass.block_shift;
    if (block < staged_blocks && list != list_combined) {
        atomicAdd(staged_in_block[block], 1u);
    } else {
        atomicAdd(scratch[blocks + block * 2u], 1u);
    }
    if (atomicAdd(scratch[draw_counts(list) + draw], 1u) == 0u) {
        atomicAdd(scratch[blocks + (draw_key >> pass.block_shift) * 2u + 1u], 1u);
    }
}

void draw_now(Candidate candidate, Batch batch, uint part) {
    tally(late_phase ? tally_late : tally_early, 1u);
    if (unordered) {
        append_unordered(batch.first_draw + part, candidate.id, batch);
    } else {
        mark_key(own_list, candidate, batch, part);
    }
}

// For the frame's last word on a candidate.
void note_visible(Candidate candidate, Batch batch, uint part) {
    if (late_phase && has(variant, with_combined_list)) {
        mark_key(list_combined, candidate, batch, part);
    }
    if (has(variant, with_visible_bits)) {
        atomicOr(scratch[pass.visible_bits + candidate.slot / 32u], 1u << (candidate.slot % 32u));
    }
}

void begin_keeping() {
    uint thread = gl_LocalInvocationIndex;
    if (has(variant, with_counters) && thread < tally_count) tallies[thread] = 0u;
    if (unordered && thread < staged_ranges) staged_in_range[thread] = 0u;
    if (unordered && thread < min(staged_ranges, pass.range_count)) own_place = place_of(own_list, thread);
    if (unordered && thread == 0u) staged_count = 0u;
    if (thread < staged_blocks) staged_in_block[thread] = 0u;
}

void finish_keeping() {
    uint thread = gl_LocalInvocationIndex;
    barrier();
    if (has(variant, with_counters) && thread < tally_count && tallies[thread] != 0u) {
        atomicAdd(scratch[view_scratch() + scratch_tallies + thread], tallies[thread]);
    }
    if (thread < staged_blocks && staged_in_block[thread] != 0u) {
        atomicAdd(scratch[block_counts(count_set(own_list)) + thread * 2u], staged_in_block[thread]);
    }
    if (!unordered) return;

    // The draw's row loads while the counts are claimed.
    bool has_entry = thread < min(staged_count, staged_capacity);
    uvec4 entry = staged[has_entry ? thread : 0u];
    Draw draw;
    if (has_entry) draw = draws[entry.x];
    if (thread < staged_ranges && staged_in_range[thread] != 0u) {
        staged_in_range[thread] = claim_commands(own_place, staged_in_range[thread]);
    }
    barrier();
    for (uint i = thread; i < min(staged_count, staged_capacity); i += gl_WorkGroupSize.x) {
        if (i != thread) {
            entry = staged[i];
            draw = draws[entry.x];
        }
        write_unordered(draw, entry.y, entry.z + staged_in_range[entry.w >> batch_range_shift],
                        has(entry.w, batch_indexed));
    }
}
