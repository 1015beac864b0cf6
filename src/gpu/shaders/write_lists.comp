// Turns the marked keys of one block into ids and draw commands, in key order, and clears them.
// The counts that marking kept say where the block's output starts, so no workgroup waits.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = wide_workgroup) in;

#include "frame.glsl"
#include "report.glsl"

TABLE(bind_draws, readonly, Draw, draws);
TABLE(bind_blocks, readonly, Block, blocks);
TABLE(bind_commands, writeonly, Command, commands);
TABLE(bind_counts, writeonly, uint, counts);
TABLE(bind_ids, writeonly, uint, ids);

const bool static_commands = (variant & with_static_commands) != 0u;
const bool static_ids = (variant & with_static_ids) != 0u;

shared uvec4 words[wide_workgroup];  // 128 keys for each thread.
shared uint marked_in[wide_workgroup];
shared uint marked_in_sixteen[16];
shared uint marked_before[wide_workgroup];
shared uint ids_before, draws_before;
shared uint live_draws[2][wide_workgroup / 32u];

uint count_of(uvec4 bits) {
    ivec4 each = bitCount(bits);
    return uint(each.x + each.y + each.z + each.w);
}

// How many of the block's marked keys are below this one.
uint rank_of(uint key) {
    ivec4 bits = clamp(int(key % 128u) - ivec4(0, 32, 64, 96), 0, 32);
    uvec4 below = mix((uvec4(1u) << (bits & 31)) - 1u, uvec4(~0u), equal(bits, ivec4(32)));
    return marked_before[key / 128u] + count_of(words[key / 128u] & below);
}

uint key_with_rank(uint rank) {
    uint owner = 0u;
    [[unroll]] for (uint step = wide_workgroup / 2u; step > 0u; step /= 2u) {
        if (marked_before[owner + step] <= rank) owner += step;
    }
    rank -= marked_before[owner];
    uvec4 bits = words[owner];
    uint key = owner * 128u;
    uint low = bitCount(bits.x) + bitCount(bits.y);
    if (low <= rank) {
        rank -= low;
        key += 64u;
        bits.xy = bits.zw;
    }
    [[unroll]] for (uint width = 32u; width > 0u; width /= 2u) {
        low = bitCount(bits.x & (~0u >> (32u - width)));
        if (low <= rank) {
            rank -= low;
            key += width;
            bits.x = width == 32u ? bits.y : bits.x >> width;
        }
    }
    return key;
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
    marked_in[thread] = count_of(mine);
    if (mine != uvec4(0u)) atomicAdd(marked_in_sixteen[thread / 16u], count_of(mine));
}

void sum_marks() {
    uint thread = gl_LocalInvocationIndex;
    uint sum = 0u;
    [[unroll]] for (uint i = 0u; i < 15u; ++i) {
        if (i < thread / 16u) sum += marked_in_sixteen[i];
        if (i < thread % 16u) sum += marked_in[(thread & ~15u) + i];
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

// `next` is this thread's first draw. Each is loaded a turn ahead.
void write_commands(uint list, Block block, CountedDraw next, uint first_key, uint first_id) {
    uint thread = gl_LocalInvocationIndex;
    uint first_command = list_index(list) * pass.commands_per_list;
    uint written = block.range_first_draw + draws_before;
    for (uint start = 0u; start < block.draw_count; start += wide_workgroup) {
        uint index = block.first_draw + start + thread;
        bool exists = start + thread < block.draw_count;
        Draw draw = next.draw;
        uint instances = next.instances;
        next = load_draw(list, block, start + wide_workgroup + thread);
        if (instances != 0u) scratch[draw_counts(list) + index] = 0u;

        uint place = index;
        if (!static_commands) {
            uint turn = start / wide_workgroup % 2u;
            if (instances != 0u) atomicOr(live_draws[turn][thread / 32u], 1u << (thread % 32u));
            if (thread < wide_workgroup / 32u) live_draws[1u - turn][thread] = 0u;
            barrier();
            place = written;
            [[unroll]] for (uint i = 0u; i < wide_workgroup / 32u; ++i) {
                uint bits = live_draws[turn][i];
                uint below = i < thread / 32u ? ~0u : i == thread / 32u ? (1u << (thread % 32u)) - 1u : 0u;
                place += bitCount(bits & below);
                written += bitCount(bits);
            }
            barrier();
        }
        if (static_commands ? exists : instances != 0u) {
            uint id = first_id + (static_ids ? index : rank_of(draw.first_key - first_key));
            commands[first_command + place] =
                make_command(draw, has(block.flags, block_indexed), instances, id);
        }
    }
}

void main() {
    uint index = workgroup_index();
    if (index >= pass.workgroups) {
        if (index - pass.workgroups < pass.report_workgroups) write_report(index - pass.workgroups);
        return;
    }
    uint list = late_phase ? list_late + index / pass.block_count : list_early;
    index %= pass.block_count;
    uint thread = gl_LocalInvocationIndex;
    uint set = count_set(list);
    Block block = blocks[index];
    uint first_key = index << pass.block_shift;
    uvec2 own_counts = load_block_counts(set, index);
    uint own_ids = own_counts.x;
    if (own_counts == uvec2(0u) && !static_commands) return;

    uvec4 marks = load_marks(own_marks(list, first_key));
    CountedDraw first_draw = load_draw(list, block, thread);
    uvec2 before = uvec2(0u);
    for (uint i = block.range_first_block + thread; i < index; i += wide_workgroup) {
        before += load_block_counts(set, i);
    }
    if (thread < 16u) marked_in_sixteen[thread] = 0u;
    if (thread < wide_workgroup / 32u) live_draws[0][thread] = 0u;
    if (thread == 0u) ids_before = draws_before = 0u;
    barrier();
    take_marks(marks, own_marks(list, first_key));
    if (before.x != 0u) atomicAdd(ids_before, before.x);
    if (before.y != 0u) atomicAdd(draws_before, before.y);
    barrier();
    sum_marks();
    barrier();

    if (static_commands && has(block.flags, block_ends_range) && thread == 0u) {
        counts[range_counts(set) + block.range] = block.first_draw + block.draw_count - block.range_first_draw;
    }
    uint first_id = list_index(list) * pass.ids_per_list;
    if (!static_ids) first_id += block.range_first_id + ids_before;
    if (static_commands || own_counts.y != 0u) write_commands(list, block, first_draw, first_key, first_id);

    // From the last thread down, since the first ones have commands to write.
    for (uint rank = wide_workgroup - 1u - thread; rank < own_ids; rank += wide_workgroup) {
        uint key = key_with_rank(rank);
        Draw draw = draw_of(block, first_key + key);
        uint id = scratch[draw.first_member + first_key + key - draw.first_key];
        ids[first_id + (static_ids ? block.first_draw + key : rank)] = id;
    }
}
