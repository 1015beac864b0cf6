// Both phases of culling. A workgroup first tests its groups, one to a thread, and then the
// members of those that passed. Its groups are spread over the scene, which evens out the work.
#version 450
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

const uint hidden = 0u;
const uint unsure = 1u;
const uint shown = 2u;

// Tests the footprint's rectangle against the finest level on which it spans 4x4 cells. A larger
// one takes several such windows, and past `max_windows` it is not tested.
uint test_rectangle(Footprint footprint, float reach, int max_windows) {
    ivec4 pixels = pixels_of(footprint, reach);
    ivec2 span = pixels.zw - pixels.xy;
    if (min(span.x, span.y) < 0) return hidden;
    int level = clamp(findMSB((max(span.x, span.y) + 2) / 3 - 1) - 1, 0, top_level);
    ivec4 cells = pixels >> (level + 2);
    ivec2 windows = (cells.zw - cells.xy) / 4 + 1;
    if (windows.x * windows.y > max_windows) return unsure;

    PyramidLevel source = pyramid_level(view.first_cell, view.size, level);
    float least = 1.0;
    float most = 0.0;
    for (int window = 0; window < windows.x * windows.y; ++window) {
        ivec2 corner = cells.xy + ivec2(window % windows.x, window / windows.x) * 4;
        for (int i = 0; i < 16; ++i) {
            float nearness = pyramid[cell_index(source, min(corner + ivec2(i & 3, i >> 2), cells.zw))];
            least = min(least, nearness);
            most = max(most, nearness);
        }
    }
    if (footprint.nearest < least) return hidden;
    return footprint.centre_nearness > most ? shown : unsure;
}

uint test_depth(WorldBox world, ScreenBox box, int max_windows) {
    if (late_phase) {
        return test_rectangle(footprint_of(with_depth_tolerance(box)), box.reach, max_windows);
    }
    if (!has(variant, with_reprojection) || !has(view.flags, view_reprojects)) return shown;
    // Last frame's depth says nothing about what lay outside last frame's view.
    Footprint before = footprint_of(with_depth_tolerance(project(world, view.last_lens)));
    bool seen = all(greaterThanEqual(vec4(before.low, vec2(view.size)), vec4(0, 0, before.high)));
    return seen && test_rectangle(before, box.reach + 0.5, max_windows) == hidden ? hidden : shown;
}

// Whether this pass has the last word on a view's candidates, and so looks at all of them.
bool is_decisive() {
    return late_phase || !has(view.flags, view_two_phases);
}

void test_group(uint group) {
    uint history_word = history_of(group);
    uvec2 was_visible = uvec2(history[history_word], history[history_word + 1u]);
    WorldBox world;
    uint count, layers;
    bool bounded = true;
    if (group < pass.leaf_count) {
        Leaf leaf = leaves[group];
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
    if (!is_decisive() && was_visible == uvec2(0u)) return;

    ScreenBox box = project(world, view.lens);
    bool open = count != 0u && has(layers, view.layers) && !(bounded && is_outside_view(world, box));
    if (open && bounded && test_depth(world, box, 6) == hidden) {
        tally(tally_with_group, count);
        open = false;
    }
    if (open) {
        if (is_decisive()) tally(tally_instances, count);
        open_groups[atomicAdd(open_count, 1u)] = OpenGroup(group, count, was_visible);
    } else if (was_visible != uvec2(0u)) {
        history[history_word] = 0u;
        history[history_word + 1u] = 0u;
    }
}

bool is_too_small(Candidate candidate, ScreenBox box) {
    if (view.min_pixels == 0.0 || has(candidate.flags, item_keep_when_small)) return false;
    if (candidate.cluster != whole) return false;
    Footprint footprint = footprint_of(box);
    vec2 size = footprint.high - footprint.low + 2.0 * candidate.box.margin;
    return max(size.x, size.y) < view.min_pixels;
}

bool queue_for_tight_test(uint group, uint lane) {
    uint place = atomicAdd(scratch[view_scratch() + scratch_queue_size], 1u);
    if (place < queue_capacity) scratch[view_scratch() + pass.queue + place] = group * group_size + lane;
    return place < queue_capacity;
}

// Returns the member's new history bit. Between the phases, that bit says it was drawn early.
bool test_member(uint group, uint lane, bool was_visible) {
    Candidate candidate = load_candidate(group, lane);
    bool trusted = !has(candidate.flags, item_untrusted);
    bool may_be_early = !has(candidate.flags, item_never_early);
    if (!has(candidate.layers, view.layers) || !(is_decisive() || may_be_early)) return false;

    Batch batch = batches[candidate.batch];
    ScreenBox box = project(candidate.box, view.lens);
    if (trusted && is_outside_view(candidate.box, box)) return false;
    uint verdict = trusted ? test_depth(candidate.box, box, has(variant, with_tight_tests) ? 2 : 40)
                           : shown;

    uint part = part_of(candidate, batch);
    if (part == no_part) return false;
    bool too_small = trusted && is_too_small(candidate, box);
    if (is_decisive()) tally(tally_in_frustum, 1u);
    if (too_small || candidate.faces_away) {
        if (is_decisive()) tally(too_small ? tally_by_size : tally_by_cone, 1u);
        return false;
    }
    if (verdict == hidden) {
        tally(tally_by_rectangle, 1u);
        tally(tally_weight_hidden, batch.weight);
        return false;
    }
    if (late_phase && has(variant, with_tight_tests) && verdict == unsure &&
        queue_for_tight_test(group, lane)) {
        return was_visible;
    }
    if (!late_phase || !was_visible) draw_now(candidate, batch, part);
    if (is_decisive()) note_visible(candidate, batch, part);
    return may_be_early;
}

// Zeroes the counts that this frame's late phase, and the next frame's early phase, add to.
void clear_counts(uint first, uint step) {
    uint size = unordered ? pass.range_count : pass.block_count * 2u;
    for (uint i = first; i < size * count_sets; i += step) {
        if (i / size == count_set(list_early)) continue;
        if (unordered) {
            counts[range_counts(0u) + i] = 0u;
        } else {
            scratch[block_counts(0u) + i] = 0u;
        }
    }
    if (first == 0u) scratch[view_scratch() + scratch_queue_size] = 0u;
}

void main() {
    uint workgroup = workgroup_index();
    uint thread = gl_LocalInvocationIndex;
    if (workgroup >= pass.workgroups) return;
    begin_keeping();
    if (thread == 0u) open_count = 0u;
    barrier();

    uint group = thread * pass.workgroups + workgroup;
    bool has_group = thread < pass.groups_per_workgroup && group < pass.leaf_count + pass.patch_count;
    if (has_group && (!late_phase || has(view.flags, view_two_phases))) test_group(group);
    if (!late_phase) {
        clear_counts(workgroup * wide_workgroup + (wide_workgroup - 1u - thread),
                     pass.workgroups * wide_workgroup);
    }
    barrier();

    uint lane = thread % group_size;
    for (uint i = thread / group_size; i < open_count; i += wide_workgroup / group_size) {
        OpenGroup open = open_groups[i];
        bool was_visible = has(lane < 32u ? open.history.x : open.history.y, 1u << (lane % 32u));
        bool visible = false;
        if (lane < open.count && (was_visible || is_decisive())) {
            visible = test_member(open.index, lane, was_visible);
        }
        if (visible != was_visible) flip_history(open.index, lane);
    }
    finish_keeping();
}
