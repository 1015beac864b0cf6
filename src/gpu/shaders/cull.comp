// Both phases of culling: a test of each group, then of the members of those that passed. A small
// scene skips the first, and a very large one does the two in separate dispatches.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(local_size_x = wide_workgroup) in;

#include "frame.glsl"

#include "candidate.glsl"
#include "keep.glsl"
#include "pyramid.glsl"

TABLE(bind_leaves, readonly, Leaf, leaves);
TABLE(bind_pyramid, readonly, float, pyramid);

struct OpenGroup {
    uint index;
    uint count;
    uvec2 history;
};

shared OpenGroup open_groups[wide_workgroup];
shared uint open_count;
shared uint first_queued;

const uint groups_at_once = wide_workgroup / group_size;

const uint hidden = 0u;
const uint unsure = 1u;
const uint shown = 2u;

// Tests the footprint's rectangle against the finest level on which it spans 4x4 cells. A larger
// one takes several such windows, and past `max_windows` it is not tested.
uint test_rectangle(Footprint footprint, float reach, int max_windows) {
    ivec4 pixels = pixels_of(footprint, reach);
    ivec2 span = pixels.zw - pixels.xy;
    if (min(span.x, span.y) < 0) return hidden;
    int level = clamp(findMSB(int(uint(max(span.x, span.y) + 2) / 3u) - 1) - 1, 0, top_level);
    ivec4 cells = pixels >> (level + 2);
    ivec2 windows = ((cells.zw - cells.xy) >> 2) + 1;
    if (windows.x * windows.y > max_windows || footprint.nearest == unbounded) return unsure;

    PyramidLevel source = pyramid_level(view.first_cell, view.size, level);
    PyramidLevel finest = pyramid_level(view.first_cell, view.size, 0);
    float at_centre = pyramid[cell_index(finest, (pixels.xy + pixels.zw) >> 3)];
    float least = unbounded;
    float most = 0.0;
    for (ivec2 corner = cells.xy; corner.y <= cells.w && footprint.nearest < least;) {
        [[unroll]] for (int i = 0; i < 16; ++i) {
            float nearness = pyramid[cell_index(source, min(corner + ivec2(i & 3, i >> 2), cells.zw))];
            least = min(least, nearness);
            most = max(most, nearness);
        }
        corner = corner.x + 4 <= cells.z ? corner + ivec2(4, 0) : ivec2(cells.x, corner.y + 4);
    }
    if (footprint.nearest < least) return hidden;

    // It very likely shows if its centre is before every cell, or before the cell that it is in.
    float farthest = is_within_view(footprint) && min(span.x, span.y) >= 8 ? min(most, at_centre) : most;
    return windows == ivec2(1) && footprint.centre_nearness > farthest ? shown : unsure;
}

uint test_depth(WorldBox world, ScreenBox box, Footprint footprint, int max_windows) {
    if (late_phase) return test_rectangle(footprint, box.reach, max_windows);
    if (!has(variant, with_reprojection) || !has(view.flags, view_reprojects)) return shown;
    // Last frame's depth says nothing about what lay outside last frame's view.
    Footprint before = footprint_of(with_depth_tolerance(project(world, view.last_lens)));
    if (!is_within_view(before)) return shown;
    return test_rectangle(before, box.reach + 0.5, max_windows) == hidden ? hidden : shown;
}

// Whether this pass has the last word on a view's candidates, and so looks at all of them.
bool is_decisive() {
    return late_phase || !has(view.flags, view_two_phases);
}

// After a jump, the early phase draws whatever is large on the screen, so that the late phase has
// occluders and the frame does not draw all that is in the frustum.
bool seeks_occluders() {
    return !late_phase && has(view.flags, view_has_jumped);
}

bool only_redraws() {
    return !is_decisive() && !seeks_occluders();
}

bool is_large(Footprint footprint) {
    return area_of(footprint) * 100.0 >= float(view.size.x * view.size.y);
}

uvec2 load_history(uint group) {
    return uvec2(history[history_of(group)], history[history_of(group) + 1u]);
}

void test_group(uint group, Leaf leaf, uvec2 was_visible) {
    if (only_redraws()) {
        // Its members are tested against the frustum anyway, and most of them will pass.
        if (was_visible == uvec2(0u)) return;
        uint count = is_patch(group) ? patches[group - pass.leaf_count].count
                                     : leaf.count_margin & leaf_count_mask;
        open_groups[atomicAdd(open_count, 1u)] = OpenGroup(group, count, was_visible);
        return;
    }
    WorldBox world;
    uint count, layers;
    bool bounded = true;
    if (!is_patch(group)) {
        vec3 low = difference(leaf.low, vec3(0.0), view.origin, view.origin_residue);
        vec3 high = difference(leaf.high, vec3(0.0), view.origin, view.origin_residue);
        vec3 h = (high - low) * 0.5;
        world = WorldBox(low + h, mat3(h.x, 0, 0, 0, h.y, 0, 0, 0, h.z), 0.0,
                         unpack_margin(leaf.count_margin));
        count = leaf.count_margin & leaf_count_mask;
        layers = leaf.layers;
        bounded = !has(leaf.count_margin, leaf_unbounded);
    } else {
        Patch owner = patches[group - pass.leaf_count];
        world = box_in_patch(owner, owner.centre, owner.half_size);
        count = owner.count;
        layers = owner.layers;
    }

    ScreenBox box = project(world, view.lens);
    Footprint footprint = footprint_of(with_depth_tolerance(box));
    bool open = count != 0u && has(layers, view.layers) && !(bounded && is_outside_view(world, box));
    if (open && bounded && test_depth(world, box, footprint, 4) == hidden) {
        tally(tally_with_group, count);
        tally(tally_weight_hidden, fill_weight(footprint));
        open = false;
    }
    if (!is_decisive() && was_visible == uvec2(0u)) open = open && (!bounded || is_large(footprint));
    if (open) {
        open_groups[atomicAdd(open_count, 1u)] = OpenGroup(group, count, was_visible);
    } else if (was_visible != uvec2(0u)) {
        history[history_of(group)] = 0u;
        history[history_of(group) + 1u] = 0u;
    }
}

bool is_too_small(Candidate candidate, Footprint footprint) {
    if (view.min_pixels == 0.0 || has(candidate.flags, item_keep_when_small)) return false;
    if (candidate.cluster != whole) return false;
    vec2 size = footprint.high - footprint.low + 2.0 * candidate.box.margin;
    return max(size.x, size.y) < view.min_pixels;
}

bool queue_for_tight_test(uint group, uint lane) {
    tally(tally_queued, 1u);
    uint place = atomicAdd(scratch[view_scratch() + scratch_queue_size], 1u);
    if (place < queue_capacity) scratch[view_scratch() + pass.queue + place] = group * group_size + lane;
    return place < queue_capacity;
}

// Returns the member's new history bit. Between the phases, that bit says it was drawn early.
bool decide(Candidate candidate, uint group, uint lane, bool was_visible) {
    bool tight = has(variant, with_tight_tests) && has(view.flags, view_tests_faces);
    bool trusted = !has(candidate.flags, item_untrusted);
    bool may_be_early = !has(candidate.flags, item_never_early);
    if (!has(candidate.layers, view.layers) || !(is_decisive() || may_be_early)) return false;

    Batch batch = batches[candidate.batch];
    ScreenBox box = project(candidate.box, view.lens);
    if (trusted && is_outside_view(candidate.box, box)) return false;
    Footprint footprint = Footprint(vec2(0.0), vec2(0.0), 0.0, 0.0);
    if (late_phase || seeks_occluders() || view.min_pixels != 0.0) {
        footprint = footprint_of(with_depth_tolerance(box));
    }
    if (!is_decisive() && !was_visible && !is_large(footprint)) return false;
    uint verdict = trusted ? test_depth(candidate.box, box, footprint, tight ? 1 : 12) : shown;

    uint part = part_of(candidate, batch);
    if (part == no_part) return false;
    bool too_small = trusted && is_too_small(candidate, footprint);
    if (is_decisive()) tally(tally_in_frustum, 1u);
    if (too_small || candidate.faces_away) {
        if (is_decisive()) tally(too_small ? tally_by_size : tally_by_cone, 1u);
        return false;
    }
    if (verdict == hidden) {
        tally(tally_by_rectangle, 1u);
        tally(tally_weight_hidden, weight_of(batch, part) + fill_weight(footprint));
        return false;
    }
    if (tight && verdict == unsure && queue_for_tight_test(group, lane)) return was_visible;
    if (!late_phase || !was_visible) draw_now(candidate, batch, part);
    if (is_decisive()) note_visible(candidate, batch, part);
    return may_be_early;
}

void test_member(OpenGroup group, uint lane, Item item) {
    bool was_visible = has(lane < 32u ? group.history.x : group.history.y, 1u << (lane % 32u));
    if (lane == 0u && is_decisive()) tally(tally_instances, group.count);
    bool visible = false;
    if (lane < group.count && (was_visible || !only_redraws())) {
        visible = decide(make_candidate(item, group.index, lane), group.index, lane, was_visible);
    }
    if (visible != was_visible) flip_history(group.index, lane);
}

uint group_queue_size(uint set) {
    return view_scratch() + scratch_group_queue_sizes + set;
}

uint group_queue() {
    return view_scratch() + pass.queue + (has(variant, with_tight_tests) ? queue_capacity : 0u);
}

// Zeroes the counts that this frame's late phase, and the next frame's early phase, add to.
void clear_counts(uint first, uint step) {
    for (uint i = first; i <= max(pass.block_count * 2u, pass.range_count); i += step) {
        [[unroll]] for (uint set = 0u; set < count_sets; ++set) {
            if (set == count_set(list_early)) continue;
            if (i == 0u) scratch[group_queue_size(set)] = 0u;
            if (i < pass.range_count) counts[range_counts(set) + i] = 0u;
            if (i < pass.block_count * 2u) scratch[block_counts(set) + i] = 0u;
        }
    }
    if (first == 0u) scratch[view_scratch() + scratch_queue_size] = 0u;
}

bool has_this_phase() {
    return !late_phase || has(view.flags, view_two_phases);
}

// Each way of working starts its loads before the barrier that the view arrives with.
void test_groups(uint workgroup, uint thread) {
    // With a queue, neighbouring threads can read neighbouring leaves: it evens out the work.
    uint group = has(variant, with_group_queue) ? workgroup * wide_workgroup + thread
                                                : thread * pass.workgroups + workgroup;
    bool exists = thread < pass.groups_per_workgroup && group < pass.leaf_count + pass.patch_count;
    Leaf leaf;
    uvec2 was_visible;
    if (exists && !is_patch(group)) leaf = leaves[group];
    if (exists) was_visible = load_history(group);
    if (thread == 0u) open_count = 0u;
    barrier();
    if (exists && has_this_phase()) test_group(group, leaf, was_visible);
    barrier();
}

void test_open_groups(uint thread) {
    uint lane = thread % group_size;
    for (uint i = thread / group_size; i < open_count; i += groups_at_once) {
        OpenGroup open = open_groups[i];
        test_member(open, lane, load_item(open.index, lane));
    }
}

void queue_open_groups(uint thread) {
    if (thread == 0u && open_count != 0u) {
        first_queued = atomicAdd(scratch[group_queue_size(count_set(own_list))], open_count);
    }
    barrier();
    if (thread < open_count) scratch[group_queue() + first_queued + thread] = open_groups[thread].index;
}

OpenGroup load_group(uint group) {
    uint count = is_patch(group) ? patches[group - pass.leaf_count].count
                                 : leaves[group].count_margin & leaf_count_mask;
    return OpenGroup(group, count, load_history(group));
}

void test_queued_groups(uint workgroup, uint thread) {
    uint lane = thread % group_size;
    uint queued = scratch[group_queue_size(count_set(own_list))];
    uint step = pass.workgroups * groups_at_once;
    uint i = workgroup * groups_at_once + thread / group_size;
    uint next = i < queued ? scratch[group_queue() + i] : 0u;
    barrier();
    for (; i < queued; i += step) {
        uint group = next;
        if (i + step < queued) next = scratch[group_queue() + i + step];
        test_member(load_group(group), lane, load_item(group, lane));
    }
}

void test_every_group(uint workgroup, uint thread) {
    uint index = thread / group_size * pass.workgroups + workgroup;
    bool exists = index < pass.leaf_count + pass.patch_count;
    OpenGroup group;
    Item item;
    if (exists) {
        item = load_item(index, thread % group_size);
        group = load_group(index);
    }
    barrier();
    if (exists && has_this_phase()) test_member(group, thread % group_size, item);
}

void main() {
    uint workgroup = workgroup_index();
    uint thread = gl_LocalInvocationIndex;
    if (workgroup >= pass.workgroups) return;
    fetch_view();
    begin_keeping();
    if (has(variant, with_group_tests)) test_groups(workgroup, thread);
    switch (variant & (with_group_tests | with_group_queue)) {
        case with_group_tests: test_open_groups(thread); break;
        case with_group_tests | with_group_queue: queue_open_groups(thread); break;
        case with_group_queue: test_queued_groups(workgroup, thread); break;
        default: test_every_group(workgroup, thread); break;
    }
    if (!late_phase) clear_counts(workgroup * wide_workgroup + thread, pass.workgroups * wide_workgroup);
    finish_keeping();
}
