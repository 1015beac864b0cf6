// Turns the marked keys of one block into ids and draw commands, in key order, and clears them.
// The counts that marking kept say where the block's output starts, so no workgroup waits.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = wide_workgroup) in;

#include "bit_ranks.glsl"
#include "frame.glsl"
#include "report.glsl"

TABLE(bind_draws, readonly, Draw, draws);
TABLE(bind_blocks, readonly, Block, blocks);
TABLE(bind_commands, writeonly, Command, commands);
TABLE(bind_counts, READ_WRITE, uint, counts);
TABLE(bind_ids, writeonly, uint, ids);

const bool static_commands = (variant & with_static_commands) != 0u;
const bool static_ids = (variant & with_static_ids) != 0u;

shared uvec4 words[wide_workgroup];  // 128 keys for each thread.
shared uvec4 marked_in[wide_workgroup / 4u];
shared uvec4 marked_in_sixteen[4];
shared uint marked_before[wide_workgroup];
shared uint ids_before, draws_before;
shared uint live_draws[wide_workgroup / 32u];

// How many of the block's marked keys are below this one.
uint rank_of(uint key) {
    return marked_before[key / 128u] + count_of(words[key / 128u] & bits_below(key % 128u));
}

uint key_with_rank(uint rank) {
    uint owner = 0u;
    [[unroll]] for (uint step = wide_workgroup / 2u; step > 0u; step /= 2u) {
        if (marked_before[owner + step] <= rank) owner += step;
    }
    return owner * 128u + bit_with_rank(words[owner], rank - marked_before[owner]);
}

Draw draw_of(Block block, uint key) {
    // The key may belong to a draw that began in an earlier block.
    uint low = max(block.first_draw, block.range_first_draw + 1u) - 1u;
    uint high = block.first_draw + block.draw_count;
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (draws[middle].first_key <= key) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return draws[low];
}

uint own_marks(uint list, uint first_key) {
    return key_bits(list) + first_key / 32u + gl_LocalInvocationIndex * 4u;
}

uvec4 load_marks(uint at) {
    if (gl_LocalInvocationIndex * 128u >= 1u << pass.block_shift) return uvec4(0u);
    return uvec4(scratch[at], scratch[at + 1u], scratch[at + 2u], scratch[at + 3u]);
}

uvec2 load_block_counts(uint set, uint index) {
    uint at = block_counts(set) + index * 2u;
    return uvec2(scratch[at], scratch[at + 1u]);
}

void take_marks(uvec4 mine, uint at) {
    uint thread = gl_LocalInvocationIndex;
    [[unroll]] for (uint i = 0u; i < 4u; ++i) {
        if (mine[i] != 0u) scratch[at + i] = 0u;
    }
    words[thread] = mine;
    marked_in[thread / 4u][thread % 4u] = count_of(mine);
    if (mine != uvec4(0u)) atomicAdd(marked_in_sixteen[thread / 64u][thread / 16u % 4u], count_of(mine));
}

void sum_marks() {
    uint thread = gl_LocalInvocationIndex;
    uint sum = 0u;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        uvec4 places = uvec4(0, 1, 2, 3) + 4 * i;
        uvec4 parts = mix(uvec4(0u), marked_in_sixteen[i], lessThan(places, uvec4(thread / 16u))) +
                      mix(uvec4(0u), marked_in[thread / 16u * 4u + i], lessThan(places, uvec4(thread % 16u)));
        sum += parts.x + parts.y + parts.z + parts.w;
    }
    marked_before[thread] = sum;
}

struct CountedDraw {
    Draw draw;
    uint instances;
};

CountedDraw load_draw(uint list, Block block, uint index) {
    CountedDraw result;
    result.instances = 0u;
    if (index < block.draw_count) {
        result = CountedDraw(draws[block.first_draw + index],
                             scratch[draw_counts(list) + block.first_draw + index]);
    }
    return result;
}

void note_live(CountedDraw own) {
    uint thread = gl_LocalInvocationIndex;
    if (own.instances != 0u) atomicOr(live_draws[thread / 32u], 1u << (thread % 32u));
}

uint live_below(uint thread) {
    uint count = 0u;
    [[unroll]] for (uint i = 0u; i < wide_workgroup / 32u; ++i) {
        count += bitCount(live_draws[i] & word_below(int(thread) - int(i) * 32));
    }
    return count;
}

// `own` is this thread's first draw, already noted. Most blocks have no more, and so no barrier.
void write_commands(uint list, Block block, CountedDraw own, uint first_key, uint first_command, uint first_id) {
    uint thread = gl_LocalInvocationIndex;
    uint written = draws_before;
    for (uint start = 0u;;) {
        uint index = block.first_draw + start + thread;
        if (own.instances != 0u) scratch[draw_counts(list) + index] = 0u;
        if (static_commands ? start + thread < block.draw_count : own.instances != 0u) {
            uint in_range = index - block.range_first_draw;
            uint id = first_id + (static_ids ? in_range : rank_of(own.draw.first_key - first_key));
            commands[first_command + (static_commands ? in_range : written + live_below(thread))] =
                make_command(own.draw, block.indexed != 0u, own.instances, id);
        }

        start += wide_workgroup;
        if (start >= block.draw_count) break;
        written += live_below(wide_workgroup);
        own = load_draw(list, block, start + thread);
        barrier();
        if (thread < wide_workgroup / 32u) live_draws[thread] = 0u;
        barrier();
        note_live(own);
        barrier();
    }
}

void main() {
    uint index = workgroup_index();
    if (index >= pass.task.workgroups) {
        index -= pass.task.workgroups;
        if (index < pass.report_workgroups && gl_WorkGroupID.z == 0u) write_report(index);
        return;
    }
    view_index = pass.task.view_first_workgroup + gl_WorkGroupID.z;
    uint list = late_phase ? list_late + index / pass.block_count : list_early;
    index %= pass.block_count;
    uint thread = gl_LocalInvocationIndex;
    uint set = count_set(list);
    Block block = blocks[index];
    uint first_key = index << pass.block_shift;
    uvec2 own_counts = load_block_counts(set, index);
    uint own_ids = own_counts.x;
    if (own_counts == uvec2(0u) && !static_commands) return;
    ListPlace place = place_of(list, block.range);
    if (static_commands && place.first_command == no_place) return;

    uvec4 marks = load_marks(own_marks(list, first_key));
    CountedDraw first_draw = load_draw(list, block, thread);
    uvec2 before = uvec2(0u);
    [[dont_unroll]] for (uint i = block.range_first_block + thread; i < index; i += wide_workgroup) {
        before += load_block_counts(set, i);
    }
    [[dont_unroll]] for (uint i = place.first_block + thread; i < block.range_first_block; i += wide_workgroup) {
        if (place_of(list, blocks[i].range).count_index == place.count_index) before += load_block_counts(set, i);
    }
    if (thread < 4u) marked_in_sixteen[thread] = uvec4(0u);
    if (thread < wide_workgroup / 32u) live_draws[thread] = 0u;
    if (thread == 0u) ids_before = draws_before = 0u;
    barrier();
    take_marks(marks, own_marks(list, first_key));
    note_live(first_draw);
    if (before.x != 0u) atomicAdd(ids_before, before.x);
    if (before.y != 0u) atomicAdd(draws_before, before.y);
    barrier();
    sum_marks();
    barrier();

    uint commands_made = static_commands ? block.draw_count : own_counts.y;
    uint first_id = place.first_id + (static_ids ? 0u : ids_before);
    if (commands_made != 0u) {
        if (thread == 0u) atomicAdd(counts[range_counts(set) + place.count_index], commands_made);
        write_commands(list, block, first_draw, first_key, place.first_command, first_id);
    }

    // From the last thread down, since the first ones have commands to write.
    for (uint rank = wide_workgroup - 1u - thread; rank < own_ids; rank += wide_workgroup) {
        uint key = key_with_rank(rank);
        Draw draw = draw_of(block, first_key + key);
        uint id = scratch[draw.first_member + first_key + key - draw.first_key];
        ids[first_id + (static_ids ? block.first_draw - block.range_first_draw + key : rank)] = id;
    }
}
