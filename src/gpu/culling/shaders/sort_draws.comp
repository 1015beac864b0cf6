// One round of a stable merge sort of the commands of some ranges. Each thread finds its command's
// place by counting what precedes it in every run that its own is merged with. The round that leaves
// one run moves the commands.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame_layout.h"
#include "../../shaders/any_width.glsl"

layout(push_constant) uniform pass_constants {
    SortConstants pass;
};
TABLE(bind_view_tables, readonly, uvec4, view_tables);
TABLE(bind_counts, readonly, uint, counts);
TABLE(bind_commands, READ_WRITE, uvec4, commands);
TABLE(bind_ids, READ_WRITE, uint, ids);

#include "commands.glsl"

SortJob job_of(uint workgroup) {
    uint low = 0u;
    for (uint high = pass.job_count; high - low > 1u;) {
        uint middle = (low + high) / 2u;
        bool reached = view_tables[pass.first_job + middle * 2u].x <= workgroup;
        low = reached ? middle : low;
        high = reached ? high : middle;
    }
    uvec4 a = view_tables[pass.first_job + low * 2u], b = view_tables[pass.first_job + low * 2u + 1u];
    return SortJob(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

bool precedes(uint other_key, uint other_index, uint key, uint index) {
    return other_index < index ? other_key <= key : other_key < key;
}

uint count_preceding(uint pairs, uint first, uint end, uint key, uint index) {
    uint low = first;
    for (uint high = end; low < high;) {
        uint middle = (low + high) / 2u;
        bool before = precedes(ids[pairs + middle * 2u], middle, key, index);
        low = before ? middle + 1u : low;
        high = before ? high : middle;
    }
    return low - first;
}

// In the first round, runs are single commands, and a workgroup's are all merged with the same ones.
shared uint keys[first_sort_ways];

uint count_preceding_singles(uint pairs, uint first, uint end, uint key, uint index) {
    uint count = (end - first + 3u) & ~3u;
    for (uint i = gl_LocalInvocationIndex; i < count; i += width) keys[i] = first + i < end ? ids[pairs + (first + i) * 2u] : ~0u;
    barrier();
    uint rank = 0u;
    for (uint i = 0u; i < count && index < end; i += 4u) {
        [[unroll]] for (uint j = 0u; j < 4u; ++j) rank += uint(precedes(keys[i + j], i + j, key, index - first));
    }
    return rank;
}

void main() {
    if (workgroup_index() >= pass.workgroups) return;
    SortJob job = job_of(workgroup_index());
    uint count = counts[job.condition_index];
    uint start = (workgroup_index() - job.first_workgroup) * width;
    if (start >= count || (count <= pass.run && pass.run != 1u)) return;

    uint index = start + gl_LocalInvocationIndex;
    uint pairs = job.first_pair + pass.source * job.max_commands * 2u;
    uint key = ids[pairs + min(index, count - 1u) * 2u];
    uint merged = pass.run * pass.ways;
    uint first = start / merged * merged;
    uint end = min(first + merged, count);
    uint rank = first + (pass.run == 1u ? count_preceding_singles(pairs, first, end, key, index) : 0u);
    if (index >= count) return;
    for (uint i = first; pass.run != 1u && i < end; i += pass.run) {
        rank += count_preceding(pairs, i, min(i + pass.run, end), key, index);
    }

    uint source = pass.run == 1u ? index : ids[pairs + index * 2u + 1u];
    if (count > merged) {
        uint pair = job.first_pair + ((1u - pass.source) * job.max_commands + rank) * 2u;
        ids[pair] = key;
        ids[pair + 1u] = source;
        return;
    }
    uint unsorted = (job.unsorted_command + source) * 2u;
    Command command = Command(commands[unsorted], commands[unsorted + 1u]);
    if (has(variant, with_static_ids)) {
        ids[job.first_id + rank] = ids[command.tail.y];
        command.tail.y = job.first_id + rank;
    }
    store_command(job.first_command, job.max_commands, job.place_flags, rank, command);
}
