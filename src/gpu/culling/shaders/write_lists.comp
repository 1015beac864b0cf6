// Turns the marks of one block into ids and draw commands, in key order, for one list. The
// counts that marking kept say where the block's output starts, so no workgroup waits for another.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame.glsl"

TABLE(bind_commands, writeonly, uvec4, commands);
TABLE(bind_counts, writeonly, uint, counts);
TABLE(bind_ids, writeonly, uint, ids);
TABLE(bind_report, writeonly, uint, report);

#include "../../shaders/bit_ranks.glsl"
#include "own_view.glsl"
#include "block_sums.glsl"
#include "commands.glsl"

Block block;
uint place_row;

// A thread has one vector of the block's keys, and one of its draws.
shared uvec4 marks[width];
shared uvec4 own_counts[width / 4u];  // Like a counter's words.
shared uvec4 counts_of_sixteen[4];
shared uint counts_before[width];
shared uvec2 draw_starts[width];  // Its first key and member.
shared uint least_sort_keys[width];

ListPlace load_place() {
    uvec4 a = view_tables[place_row], b = view_tables[place_row + 1u];
    return ListPlace(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

bool has_keys() {
    return THREAD * keys_per_vector < block.keys_draws % one_draw;
}

uint own_marks(uint first) {
    return first + block.first_key / 32u + THREAD * 4u;
}

uvec4 load_marks(uint first) {
    uint at = own_marks(first);
    return has_keys() ? uvec4(scratch[at], scratch[at + 1u], scratch[at + 2u], scratch[at + 3u]) : uvec4(0u);
}

void clear_marks(uint first, uvec4 loaded, bool owns_draw) {
    if (owns_draw) scratch[draw_count_at(first, block.first_draw + THREAD)] = 0u;
    if (loaded == uvec4(0u)) return;
    [[unroll]] for (uint i = 0u; i < 4u; ++i) scratch[own_marks(first) + i] = 0u;
}

// This thread's share of the blocks before this one: in its range, and in those grouped with it.
uvec2 count_before(uint index, uint first_block) {
    uint first_run = (block.range_first_block + run_blocks - 1u) / run_blocks;
    uint runs = pass.has_run_sums != 0u ? max(index / run_blocks, first_run) - first_run : 0u;
    uvec2 sums = uvec2(0u);
    [[dont_unroll]] for (uint i = first_block + THREAD; i < index - runs * run_blocks; i += width) {
        Block other = block_at(i < first_run * run_blocks ? i : i + runs * run_blocks);
        if (other.range == block.range || table_word(work.first_range + other.range) == place_row) {
            sums += counted_in(other.counter);
        }
    }
    [[dont_unroll]] for (uint run = first_run + THREAD; run < first_run + runs; run += width) {
        uint at = work.run_sums + run * run_words + list * 2u;
        sums += uvec2(scratch[at], scratch[at + 1u]);
    }
    return sums;
}

uint sum_of_earlier_threads() {
    uint sum = 0u;
    [[unroll]] for (uint i = 0u; i < 4u; ++i) {
        uvec4 places = uvec4(0, 1, 2, 3) + 4u * i;
        uvec4 parts = mix(uvec4(0u), counts_of_sixteen[i], lessThan(places, uvec4(THREAD / 16u))) +
                      mix(uvec4(0u), own_counts[THREAD / 16u * 4u + i], lessThan(places, uvec4(THREAD % 16u)));
        sum += parts.x + parts.y + parts.z + parts.w;
    }
    return sum;
}

// How many of the block's marked keys are below this one.
uint rank_of(uint key) {
    uint owner = key / keys_per_vector;
    return counts_before[owner] % one_draw + count_of(marks[owner] & bits_below(key % keys_per_vector));
}

uint key_with_rank(uint rank) {
    uint owner = 0u;
    [[unroll]] for (uint step = 128u; step > 0u; step /= 2u) {
        if (step < width && counts_before[owner + step] % one_draw <= rank) owner += step;
    }
    return owner * keys_per_vector + bit_with_rank(marks[owner], rank - counts_before[owner] % one_draw);
}

uint draw_with_key(uint key) {
    uint low = 0u;
    [[dont_unroll]] for (uint high = block.keys_draws / one_draw; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        bool reached = draw_starts[middle].x <= key;
        low = reached ? middle : low;
        high = reached ? high : middle;
    }
    return low;
}

// Where this block's range goes in its list.
struct Output {
    uint first_command;
    uint first_id;
    uint first_pair;  // `no_place` unless it is to be sorted.
    bool far_first;
    uint max_commands;
    uint place_flags;
};

Output output_of(ListPlace place) {
    bool see_through = has(place.flags, place_see_through);
    uint sorted_list = see_through && has(work.flags, work_splits) ? list_late : list_own;
    bool waits = has(variant, with_sorting) && has(place.flags, place_sorted) && list == sorted_list;
    return Output(work.first_command[waits ? list_unsorted : list] + place.first_command,
                  work.first_id[waits && has(variant, with_static_ids) ? list_unsorted : list] + place.first_id,
                  waits ? work.first_count[list_unsorted] + place.first_command * 4u : no_place, see_through,
                  place.max_commands, place.flags);
}

void write_command(Output to, uint index, Draw draw, uint instance_count, uint first_id, uint sort_key) {
    uint first_instance = has(variant, with_static_ids) ? 0u : first_id;
    Command command = Command(
        uvec4(draw.count, instance_count, draw.first, has(block.flags, batch_indexed) ? draw.vertex_offset : first_instance),
        uvec4(first_instance, first_id, draw.mesh, draw.part));
    if (to.first_pair == no_place) {
        store_command(to.first_command, to.max_commands, to.place_flags, index, command);
    } else {
        store_whole_command(to.first_command + index, command);
        ids[to.first_pair + index * 2u] = to.far_first ? ~sort_key : sort_key;
    }
}

void write_id(Output to, uint rank) {
    uint key = block.first_key + key_with_rank(rank);
    uint draw = draw_with_key(key);
    uint member = draw_starts[draw].y + key - draw_starts[draw].x;
    uint index = summed_ids + rank;
    ids[to.first_id + index] = scratch[pass.members + member];
    uint sort_key = to.first_pair != no_place ? scratch[work.distances + member] : 0u;
    if (has(block.flags, batch_separate)) {
        write_command(to, index, load_draw(block.draw_rows + draw * draw_vectors), 1u, to.first_id + index, sort_key);
    } else if (to.first_pair != no_place) {
        atomicMin(least_sort_keys[draw], sort_key);
    }
}

// The range's last block knows how many commands there are.
void end_range(ListPlace place, uint total) {
    uint count = work.first_count[list] + place.count_index;
    if (THREAD == 0u) counts[count + (has(variant, with_static_commands) ? 1u : 0u)] = total;
    if (!has(variant, with_static_commands)) return;
    if (THREAD == 0u) counts[count] = place.max_commands;
    for (uint i = total + THREAD; i < place.max_commands; i += width) {
        store_command(work.first_command[list] + place.first_command, place.max_commands, place.flags, i,
                      Command(uvec4(0u), uvec4(0u)));
    }
}

// The first list's workgroup clears the last pass's marks, which no other reads. Each of the others
// clears those that only it reads.
void write_block(uint index) {
    place_row = table_word(work.first_range + block.range);
    uvec2 counted = counted_in(block.counter);
    uint old_counter = work.old_counters + block.counter * counter_words;
    bool has_old = list == list_own && (scratch[old_counter] | scratch[old_counter + 1u] | scratch[old_counter + 2u]) != 0u;
    ListPlace place = ListPlace(0u, 0u, 0u, 0u, index, no_place, 0u, 0u);
    if (place_row != no_place) place = load_place();
    bool listed = place_row != no_place && work.first_command[list] != no_place &&
                  !(list == list_combined && has(place.flags, place_see_through));
    bool ends_range = listed && index == place.last_block;
    if (counted == uvec2(0u) && !has_old && !ends_range) return;

    // Everything is loaded before anything is used.
    uint source = list == list_own ? work.marks : list == list_late ? work.late_marks : work.extra_marks;
    bool has_two_sets = work.marks != work.old_marks;
    uvec4 own_bits = load_marks(source);
    uvec4 other_bits = uvec4(0u);
    if (list == list_combined || (has_old && has_two_sets)) other_bits = load_marks(has_old ? work.old_marks : work.marks);
    Draw draw;
    uint instances = 0u;
    bool has_draw = THREAD < block.keys_draws / one_draw;
    bool owns_draw = has_draw && !has(block.flags, batch_separate);
    if (has_draw) draw = load_draw(block.draw_rows + THREAD * draw_vectors);
    if (owns_draw) {
        instances = scratch[draw_count_at(source, block.first_draw + THREAD)];
        if (list == list_combined) instances += scratch[draw_count_at(work.marks, block.first_draw + THREAD)];
    }
    uvec2 before = count_before(index, place.first_block);

    // A draw belongs to the block where it begins.
    owns_draw = owns_draw && draw.first_key >= block.first_key;
    instances = owns_draw ? instances & ~draw_has_extras : 0u;
    if (has_old && has_two_sets) clear_marks(work.old_marks, other_bits, owns_draw);
    // Marks that no list draws must not pass for drawn.
    if (list != list_own || !listed || !has_two_sets) clear_marks(source, own_bits, owns_draw);

    clear_sums();
    if (THREAD < 4u) counts_of_sixteen[THREAD] = uvec4(0u);
    barrier();
    if (has_old && THREAD < 3u) scratch[old_counter + THREAD] = 0u;
    if (!listed || (counted == uvec2(0u) && !ends_range)) return;

    add_to_sums(before);
    uvec4 bits = list == list_combined ? own_bits | other_bits : own_bits;
    uint count = count_of(bits) + (instances != 0u ? one_draw : 0u);
    marks[THREAD] = bits;
    own_counts[THREAD / 4u][THREAD % 4u] = count;
    if (count != 0u) atomicAdd(counts_of_sixteen[THREAD / 64u][THREAD / 16u % 4u], count);
    if (has_draw) draw_starts[THREAD] = uvec2(draw.first_key, draw.first_member);
    if (has(variant, with_sorting)) least_sort_keys[THREAD] = no_place;
    barrier();
    counts_before[THREAD] = sum_of_earlier_threads();
    barrier();

    // From the last thread down, since the first ones have commands to write.
    Output to = output_of(place);
    for (uint rank = width - 1u - THREAD; rank < counted.x; rank += width) write_id(to, rank);
    if (has(variant, with_sorting)) barrier();
    if (instances != 0u) {
        write_command(to, summed_draws + counts_before[THREAD] / one_draw, draw, instances,
                      to.first_id + summed_ids + rank_of(draw.first_key - block.first_key),
                      has(variant, with_sorting) ? least_sort_keys[THREAD] : 0u);
    }
    if (ends_range) end_range(place, summed_draws + counted.y);
}

void main() {
    uint index = workgroup_index();
    if (index < pass.task.workgroups_split) {
        block = block_at(index);
        find_list();
        write_block(index);
        return;
    }
    // The frame's last pass also moves the tallies and visible bits to where the host reads them.
    uint word = (index - pass.task.workgroups_split) * width + THREAD;
    if (word < pass.report_words && gl_WorkGroupID.z == 0u) {
        report[word] = scratch[word];
        scratch[word] = 0u;
    }
}
