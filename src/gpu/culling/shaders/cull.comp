// Two-phase occlusion culling (Haar and Aaltonen, "GPU-Driven Rendering Pipelines", 2015) against a
// pyramid of depths (Greene, Kass and Miller, "Hierarchical Z-Buffer Visibility", 1993).
//
// A workgroup opens its slices of groups. Each thread judges one of their members, with FACES the
// workgroup tests the boxes that are still undecided, and each thread marks its member if that is to
// be drawn. `write_lists` then turns marks into draws. The early phase runs it only for views that
// have no list from the last frame.
//
// A GPU runs most of this code once and from a cold cache, so its length is its time, and each call of
// a function adds that function's length again.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "box_tests.glsl"
#include "detail.glsl"
#include "marks.glsl"
#include "tasks.glsl"
#ifdef FACES
#include "face_test.glsl"
#endif

// In a settled view, what was visible repeats the tight test once in so many frames.
const uint frames_between_face_tests = 4u;

struct Verdict {
    uint fate;  // Its tally.
    uint weight;
    Key key;
    uint slot;
    bool was_visible;
    bool waits;  // For the tight test,
    uint box;    // in this place, if it found room.
};

bool splits() {
    return late_phase && has(view.flags, view_two_phases);
}

bool is_too_small(Candidate candidate, Footprint footprint) {
    vec2 size = footprint.high - footprint.low + 2.0 * candidate.box.margin;
    bool exempt = has(candidate.flags, item_keep_when_small) || candidate.cluster != whole;
    return max(size.x, size.y) < view.min_pixels && !exempt;
}

// It rises with the depth of the centre of the instance's box, or in an early list with its distance.
// By depth, a floor whose centre is beside the eye would come first, and frames took 5% longer.
uint sort_key_of(Item item) {
    vec3 centre = unpack_box(item.box, view.origin, view.origin_residue).centre;
    vec4 on_screen = transformed(view.lens.to_screen, centre, view.lens.to_screen[3]);
    float away = has(flags_of(item.box), item_never_early) ? on_screen.w : distance(centre, view.eye.xyz);
    uint bits = floatBitsToUint(view.eye.w != 0.0 ? away : -on_screen.z);
    return int(bits) < 0 ? ~bits : bits | 0x80000000u;
}

// Step 1: every test that one thread can do alone. Returns the member's fate.
uint judge(uint group, uint lane, inout Verdict verdict) {
    verdict.was_visible = has(history[history_of(group) + lane / 32u], bit_of(lane));
    if (!verdict.was_visible && !looks_at_newcomers()) return tally_skipped;

    // The level comes first, so that its inputs and the box on the screen are never held at once. With
    // both, a thread needs 100 registers.
    Candidate candidate = load_candidate(group, lane);
    Item item = candidate.item;
    Batch batch = load_batch(item.batch);
    Detail detail = choose_detail(candidate, batch);
    verdict.key = key_of(batch, item.place, detail.part);
    verdict.slot = item.box.slot_exponent & 0xFFFFFFu;
    verdict.weight = weight_of(batch, detail.part);
    uint member = batch.first_member + item.place;
    if (!candidate.exists) return tally_skipped;
    if (!has(item.box.layers, view.layers) || has(candidate.flags, view.unwanted_flags) || detail.part == no_part) {
        return tally_outside;
    }

    bool trusted = !has(candidate.flags, item_untrusted);
    ScreenBox box = project(candidate.box, view.lens);
    if (is_outside_view(candidate.box, box) && trusted) return tally_outside;
    box = with_depth_tolerance(box);
    Footprint footprint = everywhere;
    if (late_phase || !is_decisive() || view.min_pixels != 0.0 || has(variant, with_reprojection)) footprint = footprint_of(box);
    if (!trusted) footprint = everywhere;
    if (is_too_small(candidate, footprint)) return tally_by_size;
    if (candidate.faces_away) return tally_by_cone;
    bool occludes = area_of(footprint) >= view.early_min_pixels && !has(candidate.flags, item_never_early) && !detail.fades;
    if (!is_decisive() && !(occludes && (verdict.was_visible || is_large(footprint)))) return tally_skipped;
    verdict.weight += fill_weight(footprint);

#ifdef FACES
    bool is_due = (verdict.key.key + view.frame) % frames_between_face_tests == 0u;
    bool tight = has_steps_left() && (is_due || !verdict.was_visible || !has(view.flags, view_is_settled));
#else
    const bool tight = false;
#endif
    uint sight = trusted ? test_depth(candidate.box, footprint, box.reach, tight ? 1 : 12) : shown;
    if (sight == hidden) return tally_by_rectangle;
#ifdef FACES
    verdict.waits = tight && sight == unsure;
    if (verdict.waits) verdict.box = add_box(box, footprint);
#endif

    scratch[pass.members + member] = item.id;
    if (has(variant, with_sorting)) scratch[work.distances + member] = sort_key_of(item);
    if (!splits()) return is_decisive() ? tally_marked : tally_early;
    return !occludes ? tally_never_early : detail.steady ? tally_marked : tally_unsteady;
}

// Step 2: the workgroup tests the faces of the boxes that wait. Returns whether some found no room,
// and must be judged again.
bool test_faces(inout Verdict verdict) {
#ifdef FACES
    barrier();
    uint asked = box_count;
    test_boxes(min(asked, boxes_at_once));
    if (verdict.waits && verdict.box < boxes_at_once) {
        verdict.waits = false;
        if (!box_shows(verdict.box)) verdict.fate = tally_by_faces;
        tally(tally_undecided, 1u);
    }
    barrier();
    empty_boxes();
    barrier();
    return asked > boxes_at_once;
#else
    return false;
#endif
}

// Step 3: puts it in the lists. A late phase also lists what the next frame will draw early.
void keep(Verdict verdict) {
    Key key = verdict.key;
    uint old_marks = late_phase ? scratch[mark_at(work.old_marks, list_own, key.key)] : 0u;
    uvec2 blocks = blocks_of(key);
    mark(key, blocks, verdict.fate > tally_marked);
    if (splits() && !has(old_marks, bit_of(key.key))) {
        mark_as_late(key, blocks);
        tally(tally_late, 1u);
    }
    if (has(variant, with_visible_bits) && is_decisive()) {
        atomicOr(scratch[pass.visible_bits + verdict.slot / 32u], bit_of(verdict.slot));
    }
}

void settle(uint member, Verdict verdict) {
    bool visible = verdict.fate >= tally_early;
    if (visible || is_decisive()) {
        tally(verdict.fate, 1u);
        if (late_phase) tally(tally_weights + verdict.fate, verdict.weight);
    }
    if (visible != verdict.was_visible && is_decisive()) {
        atomicXor(history[history_of(member / group_size) + member / 32u % 2u], bit_of(member));
    }
    if (visible) keep(verdict);
}

void test_member(uint index) {
    bool exists = index < open_member_count();
    uint member = exists ? open_member(index) : 0u;
    Verdict verdict = Verdict(tally_skipped, 0u, Key(0u, 0u, 0u, uvec2(0u)), 0u, false, exists, 0u);
    do {
        if (verdict.waits) {
            verdict.waits = false;
            verdict.fate = judge(member / group_size, member % group_size, verdict);
        }
    } while (test_faces(verdict));
    if (exists) settle(member, verdict);
}

void main() {
    bool has_task = find_task();
    uint fetched = begin_tallies();
    begin_marking();
#ifdef FACES
    empty_boxes();
    if (!has_task) add_stand_in_box();
#endif
    uint first_unit = 0u;
    [[dont_unroll]] do {
        if (THREAD == 0u) open_unit_count = 0u;
        barrier();
        if (has_unit(first_unit + THREAD)) open_unit(first_unit + THREAD);
        barrier();
        uint end = max(open_member_count(), uint(!has_task));
        [[dont_unroll]] for (uint first = 0u; first < end; first += width) test_member(first + THREAD);
        barrier();
        first_unit += width;
    } while (has_unit(first_unit));
    finish_tallies(fetched);
    if (has_task) finish_marking(own_workgroup * width + THREAD, task_workgroups() * width);
}
