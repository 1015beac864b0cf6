// The tight test, for candidates whose rectangle did not decide. A workgroup bounds one box by
// planes in screen space, and follows the cells that it might show in down to single pixels.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = 64) in;

#include "frame.glsl"

#include "box_planes.glsl"
#include "depth.glsl"
#include "keep.glsl"
#include "pyramid.glsl"

TABLE(bind_pyramid, readonly, float, pyramid);

// A box that needs more cells than this is kept: testing it would cost more than drawing it.
const uint cell_budget = 256u;
const uint cells_per_step = gl_WorkGroupSize.x / 16u;

shared vec4 planes[plane_count];
// Cells to split in 4x4: x, y, and the shift from the parts' coordinates to pixels.
shared uint cells[cell_budget];
// Past the budget once the box is known to show.
shared uint cell_count;

uint pack_cell(ivec2 cell, int part_shift) {
    return uint(cell.x | (cell.y << 12) | (part_shift << 24));
}

void test_part(uint cell, ivec4 pixels, vec2 middle, float nearest, float reach) {
    int shift = int(cell >> 24u);
    int thread = int(gl_LocalInvocationIndex);
    ivec2 part = ivec2(cell & 0xFFFu, (cell >> 12u) & 0xFFFu) * 4 + ivec2(thread & 3, (thread >> 2) & 3);
    ivec2 first = max(part << shift, pixels.xy);
    ivec2 last = min(((part + 1) << shift) - 1, pixels.zw);
    if (any(lessThan(last, first))) return;

    float nearness;
    if (shift == 0) {
        nearness = texel_nearness(part + ivec2(view.offset));
    } else {
        nearness = pyramid[cell_index(pyramid_level(view.first_cell, view.size, shift - 2), part)];
    }
    if (nearness == 0.0) nearness = -view.far_slack;
    vec4 centre = vec4(vec2(first + last + 1) * 0.5 - middle, nearness, 1.0);
    vec2 half_size = vec2(last - first) * 0.5;
    bool touched = !(nearest < nearness);
    bool covered = first == part << shift && last == ((part + 1) << shift) - 1;
    [[unroll]] for (int i = 0; i < plane_count; ++i) {
        vec4 plane = planes[i];
        float height = dot(plane, centre);
        touched = touched && !(height + dot(abs(plane.xy), half_size + reach) < 0.0);
        covered = covered && height >= dot(abs(plane.xy), half_size);
    }
    if (!touched) return;
    if (covered || shift == 0) {
        atomicAdd(cell_count, cell_budget + 1u);
    } else {
        uint place = atomicAdd(cell_count, 1u);
        if (place < cell_budget) cells[place] = pack_cell(part, shift - 2);
    }
}

// The answer depends on how many cells there are in all, so not on the order they are tested in.
bool shows(ScreenBox box, Footprint footprint) {
    ivec4 pixels = pixels_of(footprint, box.reach, vec2(view.size));
    vec2 middle = vec2((pixels.xy + pixels.zw) / 2);
    uint thread = gl_LocalInvocationIndex;

    int longest = max(pixels.z - pixels.x, pixels.w - pixels.y);
    int shift = longest < 8 ? 2 : longest < 32 ? 4 : longest < 128 ? 6 : 8;
    ivec2 corner = pixels.xy >> shift;
    uvec2 across = uvec2(max((pixels.zw >> shift) - corner + 1, 0));
    uint roots = across.x * across.y;

    barrier();
    if (thread < plane_count) planes[thread] = bounding_plane(centred_on(box, middle), int(thread));
    for (uint i = thread; i < min(roots, cell_budget); i += gl_WorkGroupSize.x) {
        cells[i] = pack_cell(corner + ivec2(i % across.x, i / across.x), shift - 2);
    }
    if (thread == 0u) cell_count = roots;

    for (uint done = 0u;;) {
        barrier();
        uint known = cell_count;
        if (known > cell_budget || done == known) return known > cell_budget;
        barrier();
        uint mine = done + thread / 16u;
        if (mine < known) test_part(cells[mine], pixels, middle, footprint.nearest, box.reach);
        done = min(done + cells_per_step, known);
    }
}

void settle(uint group, uint lane, bool drawn, Candidate candidate, Footprint footprint, bool visible) {
    Batch batch = batches[candidate.batch];
    uint part = part_of(candidate, batch);
    if (visible) {
        if (!drawn) draw_now(candidate, batch, part);
        note_visible(candidate, batch, part);
    } else {
        tally(tally_by_faces, 1u);
        uint weight = weight_of(batch, part) + fill_weight(footprint);
        tally(tally_weight_hidden, weight);
        tally(tally_weight_by_faces, weight);
    }
    if (drawn != (visible && !has(candidate.flags, item_never_early))) flip_history(group, lane);
}

void main() {
    view_index = pass.task.view_first_workgroup + gl_WorkGroupID.z;
    uint workgroup = workgroup_index();
    uint queued = scratch[view_scratch() + scratch_queue_size];
    uint count = min(queued, queue_capacity);
    if (workgroup >= min(pass.task.workgroups, count)) return;
    fetch_view();
    begin_keeping();
    barrier();

    // Which candidates an overflowing queue holds is chance, so all of them are kept untested.
    bool overflowed = queued > queue_capacity;
    uint first = overflowed ? workgroup + gl_LocalInvocationIndex * pass.task.workgroups : workgroup;
    uint step = pass.task.workgroups * (overflowed ? gl_WorkGroupSize.x : 1u);
    for (uint i = first; i < count; i += step) {
        uint entry = scratch[view_scratch() + pass.queue + i];
        uint group = entry / group_size, lane = entry % group_size;
        bool drawn = has(history[history_of(group) + lane / 32u], 1u << (lane % 32u));
        Candidate candidate = make_candidate(load_item(group, lane), group, lane);
        ScreenBox box = with_depth_tolerance(project(candidate.box, view.lens));
        Footprint footprint = footprint_of(box);
        bool visible = overflowed || shows(box, footprint);
        if (overflowed || gl_LocalInvocationIndex == 0u) settle(group, lane, drawn, candidate, footprint, visible);
    }
    finish_keeping();
}
