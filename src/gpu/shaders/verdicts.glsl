// Decides whether a group is opened, and whether one of its members is drawn.
#include "candidate.glsl"
#include "keep.glsl"
#include "rectangle_test.glsl"
#include "reader_test.glsl"

struct OpenGroup {
    uint index;
    uint count;
    uvec2 history;
};

shared OpenGroup open_groups[wide_workgroup];
shared uint open_count;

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

uint test_depth(WorldBox world, ScreenBox box, Footprint footprint, int max_windows) {
    if (late_phase) {
        if (has(variant, with_reader_tests)) {
            if (casters.reader_count != 0u && is_shadow_hidden(world)) return hidden;
            if (!has(view.flags, view_has_pyramid)) return shown;
        }
        return test_rectangle(footprint, box.reach, max_windows, view.size, view.first_cell);
    }
    if (!has(variant, with_reprojection) || !has(view.flags, view_reprojects)) return shown;
    // Last frame's depth says nothing about what lay outside last frame's view.
    Footprint before = footprint_of(with_depth_tolerance(project(world, view.last_lens)));
    if (!is_within_view(before, vec2(view.size))) return shown;
    return test_rectangle(before, box.reach + 0.5, max_windows, view.size, view.first_cell) == hidden ? hidden : shown;
}

uvec2 load_history(uint group) {
    return uvec2(history[history_of(group)], history[history_of(group) + 1u]);
}

// `leaf` means nothing for a patch.
uint member_count(uint group, Leaf leaf) {
    return is_patch(group) ? patches[group - pass.leaf_count].count : leaf.count_margin & leaf_count_mask;
}

void test_group(uint group, Leaf leaf, uvec2 was_visible) {
    uint count = member_count(group, leaf);
    if (only_redraws()) {
        // Its members are tested against the frustum anyway, and most of them will pass.
        if (was_visible == uvec2(0u)) return;
        open_groups[atomicAdd(open_count, 1u)] = OpenGroup(group, count, was_visible);
        return;
    }
    WorldBox world;
    uint layers;
    bool bounded = true;
    if (!is_patch(group)) {
        vec3 low = difference(leaf.low, vec3(0.0), view.origin, view.origin_residue);
        vec3 high = difference(leaf.high, vec3(0.0), view.origin, view.origin_residue);
        vec3 h = (high - low) * 0.5;
        world = WorldBox(low + h, mat3(h.x, 0, 0, 0, h.y, 0, 0, 0, h.z), 0.0,
                         unpack_margin(leaf.count_margin));
        layers = leaf.layers;
        bounded = !has(leaf.count_margin, leaf_unbounded);
    } else {
        Patch owner = patches[group - pass.leaf_count];
        world = box_in_patch(owner, owner.centre, owner.half_size);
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
    bool wanted = has(candidate.layers, view.layers) && !has(candidate.flags, view.unwanted_flags);
    if (!wanted || !(is_decisive() || may_be_early)) return false;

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
