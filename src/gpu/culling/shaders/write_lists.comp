// Turns the marks of one block into ids and draw commands, in key order, for one list. The
// counts that marking kept say where the block's output starts, so no workgroup waits for another.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame.glsl"

TABLE(bind_scratch, READ_WRITE, uvec4, scratch);
TABLE(bind_commands, writeonly, uvec4, commands);
TABLE(bind_counts, writeonly, uint, counts);
TABLE(bind_ids, writeonly, uint, ids);
TABLE(bind_report, writeonly, uvec4, report);

uint layer;
uint list;
Block block;

uint word_at(uint index) {
    return scratch[index / 4u][index % 4u];
}

#include "../../shaders/bit_ranks.glsl"
#include "block_keys.glsl"
#include "commands.glsl"

// The work of the draws goes to the last threads, so that it runs beside that of the keys.
#define THREAD_FROM_END (width - 1u - THREAD)

shared uint ids_before, draws_before;  // In the blocks before this one.
shared uint live_draws[most_block_draws / 32u];
shared uint least_sort_keys[(variant & with_sorting) != 0u ? most_block_draws : 1u];

// Of the workgroups that share the block's ids. The first also does all the rest.
uint part() {
    return (layer >> layer_part_shift) & 0xFFu;
}

uint parts() {
    return (layer >> layer_parts_shift) + 1u;
}

Block block_at(uint index) {
    return load_block(pass.block_rows + index * block_vectors);
}

ListPlace load_place(uint row) {
    uvec4 a = view_tables[row], b = view_tables[row + 1u];
    return ListPlace(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

Draw draw_at(uint index) {
    return load_draw(block.draw_rows + index * draw_vectors);
}

uint draw_count() {
    return block.keys_draws / one_draw;
}

// Those of four blocks, from a multiple of four.
uvec4 counters_from(uint index) {
    uvec4 words = scratch[counter_at(list, index) / 4u];
    return list == list_combined ? words + scratch[counter_at(list_own, index) / 4u] : words;
}

uint counter_of(uint index) {
    return word_at(counter_at(list, index)) + (list == list_combined ? word_at(counter_at(list_own, index)) : 0u);
}

// Adds up the counters of the blocks before this one: in its range, and in those grouped with it.
void count_before(uint index, uint place_row, uint first_block) {
    uvec2 sums = uvec2(0u);  // Of whole words, and of their upper halves.
    [[dont_unroll]] for (uint i = (block.range_first_block & ~3u) + THREAD_FROM_END * 4u; i < index; i += width * 4u) {
        uvec4 others = i + uvec4(0, 1, 2, 3) - block.range_first_block;
        uvec4 words = mix(uvec4(0u), counters_from(i), lessThan(others, uvec4(index - block.range_first_block)));
        uvec4 draws = words / one_draw;
        sums += uvec2(words.x + words.y + words.z + words.w, draws.x + draws.y + draws.z + draws.w);
    }
    [[dont_unroll]] for (uint i = first_block + THREAD; i < block.range_first_block; i += width) {
        uint word = table_word(work.first_range + block_at(i).range) == place_row ? counter_of(i) : 0u;
        sums += uvec2(word, word / one_draw);
    }
    atomicAdd(ids_before, sums.x - sums.y * one_draw);
    atomicAdd(draws_before, sums.y);
}

uint instance_count_of(uint draw) {
    uvec4 counts = scratch[draw_count_at(list_own, block.first_draw + draw) / 4u];
    uint own = counts[draw_count_at(list_own, block.first_draw + draw) % 4u] & ~draw_has_extras;
    return list == list_own ? own : list == list_late ? counts[list_late] : own + counts[list_combined];
}

// A draw belongs to the block where it begins.
void find_live_draws() {
    [[dont_unroll]] for (uint i = (THREAD + width / 2u) % width; i < draw_count(); i += width) {
        if (has(variant, with_sorting)) least_sort_keys[i] = no_place;
        uint instances = instance_count_of(i) * uint(draw_at(i).first_key >= block.first_key);
        if (instances != 0u) atomicOr(live_draws[i / 32u], bit_of(i));
    }
}

uint draw_with_key(uint key) {
    uint low = 0u;
    [[dont_unroll]] for (uint high = draw_count(); high - low > 1u;) {
        uint middle = (low + high) / 2u;
        bool reached = draw_at(middle).first_key <= key;
        low = reached ? middle : low;
        high = reached ? high : middle;
    }
    return low;
}

// Where this block's range goes in its list.
struct Output {
    ListPlace place;
    uint first_command;
    uint first_id;
    uint first_pair;  // `no_place` unless it is to be sorted.
};

Output output_of(ListPlace place) {
    uint sorted_list = has(place.flags, place_see_through) && has(work.flags, work_splits) ? list_late : list_own;
    bool waits = has(variant, with_sorting) && has(place.flags, place_sorted) && list == sorted_list;
    return Output(place, work.first_command[waits ? list_unsorted : list] + place.first_command,
                  work.first_id[waits && has(variant, with_static_ids) ? list_unsorted : list] + place.first_id,
                  waits ? work.first_count[list_unsorted] + place.first_command * 4u : no_place);
}

bool is_to_be_sorted(Output to) {
    return has(variant, with_sorting) && to.first_pair != no_place;
}

void write_command(Output to, uint index, Draw draw, uint instance_count, uint first_id, uint sort_key) {
    uint first_instance = has(variant, with_static_ids) ? 0u : first_id;
    Command command = Command(
        uvec4(draw.count, instance_count, draw.first, has(block.flags, batch_indexed) ? draw.vertex_offset : first_instance),
        uvec4(first_instance, first_id, draw.mesh, draw.part));
    if (is_to_be_sorted(to)) {
        store_whole_command(to.first_command + index, command);
        ids[to.first_pair + index * 2u] = has(to.place.flags, place_see_through) ? ~sort_key : sort_key;
    } else {
        store_command(to.first_command, to.place.max_commands, to.place.flags, index, command);
    }
}

void write_id(Output to, uint rank) {
    uint key = key_with_rank(rank);
    uint own_draw = draw_with_key(key);
    Draw draw = draw_at(own_draw);
    uint member = draw.first_member + key - draw.first_key;
    uint index = ids_before + rank;
    ids[to.first_id + index] = word_at(pass.members + member);
    uint sort_key = is_to_be_sorted(to) ? word_at(work.distances + member) : 0u;
    if (has(variant, with_separate_draws) && has(block.flags, batch_separate)) {
        write_command(to, index, draw, 1u, to.first_id + index, sort_key);
    } else if (is_to_be_sorted(to)) {
        atomicMin(least_sort_keys[own_draw], sort_key);
    }
}

void write_draw(Output to, uint own_draw) {
    Draw draw = draw_at(own_draw);
    uint index = draws_before + bitCount(live_draws[own_draw / 32u] & (bit_of(own_draw) - 1u));
    [[dont_unroll]] for (uint i = 0u; i < own_draw / 32u; ++i) index += bitCount(live_draws[i]);
    write_command(to, index, draw, instance_count_of(own_draw), to.first_id + ids_before + rank_of(draw.first_key),
                  has(variant, with_sorting) ? least_sort_keys[own_draw] : 0u);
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

// Returns false if the list leaves its range out.
bool write_block(uint index) {
    block = block_at(index);
    uint counter = counter_of(index);
    clear_tree();
    if (THREAD < most_block_draws / 32u) live_draws[THREAD] = ids_before = draws_before = 0u;
    barrier();
    if (part() != 0u ? counter % one_draw <= part() * width : counter == 0u && index != block.range_last_block) return true;

    uint place_row = table_word(work.first_range + block.range);
    count_marked_keys();
    if (part() == 0u) find_live_draws();
    if (place_row == no_place || work.first_command[list] == no_place) return false;
    ListPlace place = load_place(place_row);
    if (list == list_combined && has(place.flags, place_see_through)) return false;
    count_before(index, place_row, place.first_block);
    barrier();

    Output to = output_of(place);
    [[dont_unroll]] for (uint rank = part() * width + THREAD; rank < counter % one_draw; rank += parts() * width) write_id(to, rank);
    if (part() != 0u) return true;
    if (has(variant, with_sorting)) barrier();
    [[dont_unroll]] for (uint draw = THREAD_FROM_END; draw < draw_count(); draw += width) {
        if (has(live_draws[draw / 32u], bit_of(draw))) write_draw(to, draw);
    }
    if (index == place.last_block) end_range(place, draws_before + counter / one_draw);
    return true;
}

// Marks that no list draws must not pass for drawn.
void clear_block() {
    [[dont_unroll]] for (uint i = THREAD; i < vector_count(); i += width) scratch[first_vector(list_own) + i] = uvec4(0u);
}

#include "chores.glsl"

void main() {
    uint index = workgroup_index();
    uint blocks = as_layers(pass.task).block_count;
    layer = find_list();
    list = layer % 4u;
    if (index < blocks) {
        if (!write_block(index) && list == list_own && part() == 0u) clear_block();
    } else if (index < blocks + pass.clearing_workgroups) {
        if (part() == 0u) clear_old_set(index - blocks);
    } else {
        write_report(index - blocks - pass.clearing_workgroups);
    }
}
