// Two-phase occlusion culling (Haar and Aaltonen, "GPU-Driven Rendering Pipelines", 2015) against a
// pyramid of depths (Greene, Kass and Miller, "Hierarchical Z-Buffer Visibility", 1993).
//
// A workgroup tests its groups, then the members of those that passed, and with FACES the boxes that
// are still undecided. It marks what is to be drawn, and `write_lists` turns marks into draws. The
// early phase runs it only for views that have no list from the last frame.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame.glsl"

TABLE(bind_pyramid, readonly, float, pyramid);

#include "../../shaders/pyramid.glsl"
#include "../../tables/shaders/world_box.glsl"
#include "own_view.glsl"
#include "screen_box.glsl"
#include "view_volume.glsl"
#include "rectangle_test.glsl"
#include "depth_tests.glsl"
#include "candidate.glsl"
#include "detail.glsl"
#include "marks.glsl"
#include "tasks.glsl"
#ifdef FACES
#include "face_test.glsl"
#endif

// In a settled view, what was visible repeats the tight test once in so many frames.
const uint frames_between_face_tests = 4u;

// Whether this pass has the last word on a view's candidates, and so looks at all of them.
bool is_decisive() {
    return late_phase || !has(view.flags, view_two_phases);
}

// Otherwise it only redraws what was visible. After a jump it also draws whatever is large on the
// screen, so that the late phase has occluders.
bool looks_at_newcomers() {
    return is_decisive() || has(view.flags, view_has_jumped);
}

bool is_large(Footprint footprint) {
    return area_of(footprint) * 100.0 >= float(view.size.x * view.size.y);
}

// Step 1: whether the members of a group need a look. One of its slices `speaks` for it.
bool opens(uint index, Leaf leaf, bool was_visible, bool speaks) {
    if (!looks_at_newcomers()) return was_visible;
    Group group = make_group(index, leaf);
    if (group.count == 0u || !has(group.layers, view.layers)) return false;
    if (!group.bounded) return true;

    ScreenBox box = project(group.box, view.lens);
    if (is_outside_view(group.box, box)) return false;
    Footprint footprint = footprint_of(with_depth_tolerance(box));
    if (!is_decisive()) return was_visible || is_large(footprint);
    if (test_depth(group.box, footprint, box.reach, 4) != hidden) return true;
    if (speaks) {
        tally(tally_with_group, group.count);
        tally(tally_weight_hidden, fill_weight(footprint));
    }
    return false;
}

void test_groups() {
    [[dont_unroll]] for (uint index = THREAD; unit_exists(index); index += width) {
        uint unit = unit_at(index);
        uint group = unit / group_size;
        Leaf leaf = leaves[is_patch(group) ? 0u : group];
        uint at = history_of(group);
        bool was_visible = (history[at] | history[at + 1u]) != 0u;
        if (opens(group, leaf, was_visible, unit % group_size == 0u)) {
            open_units[atomicAdd(open_count, 1u)] = unit;
        } else if (was_visible && is_decisive()) {
            history[at] = history[at + 1u] = 0u;
        }
    }
    barrier();
}

// What is needed to put a member in the lists.
struct Entry {
    Key key;
    uint member;  // Among those of all batches.
    uint id;
    uint slot;
    uint weight;
    uint sort_key;
    uint lane;  // Its group times 64, plus its lane.
    uint flags;
};

const uint entry_occludes = 1u;
const uint entry_steady = 2u;
const uint entry_was_visible = 4u;
const uint entry_is_new = 8u;

#ifdef FACES
shared uvec4 waiting[boxes_at_once * 3u];  // The entries of the boxes that wait for the tight test.

void set_waiting(uint place, Entry entry) {
    waiting[place * 3u] = uvec4(entry.key.key, entry.key.draw, entry.key.counter, entry.key.draw_counter);
    waiting[place * 3u + 1u] = uvec4(entry.member, entry.id, entry.slot, entry.weight);
    waiting[place * 3u + 2u] = uvec4(entry.sort_key, entry.lane, entry.flags, 0u);
}

Entry waiting_entry(uint place) {
    uvec4 a = waiting[place * 3u], b = waiting[place * 3u + 1u], c = waiting[place * 3u + 2u];
    return Entry(Key(a.x, a.y, a.z, a.w), b.x, b.y, b.z, b.w, c.x, c.y, c.z);
}
#endif

bool splits() {
    return late_phase && has(view.flags, view_two_phases);
}

// Step 4: puts it in the lists. A late phase also lists what the next frame will draw early.
void keep(Entry entry) {
    bool extra = splits() && (!has(entry.flags, entry_occludes) || !has(entry.flags, entry_steady));
    scratch[pass.members + entry.member] = entry.id;
    if (has(variant, with_sorting)) scratch[work.distances + entry.member] = entry.sort_key;
    mark(entry.key, extra);
    if (has(entry.flags, entry_is_new)) {
        mark_as_late(entry.key);
        tally(tally_late, 1u);
    }
    if (extra) {
        tally(tally_extra, 1u);
        if (has(entry.flags, entry_occludes)) tally(tally_weight_unsteady, entry.weight);
    } else {
        tally(is_decisive() ? tally_marked : tally_early, 1u);
    }
    if (splits()) tally(tally_weight_kept, entry.weight);
    if (has(variant, with_visible_bits) && is_decisive()) {
        atomicOr(scratch[pass.visible_bits + entry.slot / 32u], bit_of(entry.slot));
    }
}

void remember(uint lane, bool was_visible, bool visible) {
    if (visible == was_visible || !is_decisive()) return;
    atomicXor(history[history_of(lane / group_size) + lane / 32u % 2u], bit_of(lane));
}

bool is_too_small(Candidate candidate, Footprint footprint) {
    if (has(candidate.flags, item_keep_when_small) || candidate.cluster != whole) return false;
    vec2 size = footprint.high - footprint.low + 2.0 * candidate.box.margin;
    return max(size.x, size.y) < view.min_pixels;
}

// It rises with the depth of the centre of the instance's box.
uint sort_key_of(Item item) {
    vec4 centre = view.lens.to_screen * vec4(unpack_box(item.box, view.origin, view.origin_residue).centre, 1.0);
    uint bits = floatBitsToUint(view.eye.w != 0.0 ? centre.w : -centre.z);
    return int(bits) < 0 ? ~bits : bits | 0x80000000u;
}

// What becomes of a member.
const uint dropped = 0u;
const uint kept = 1u;
const uint waits = 2u;     // For the tight test.
const uint deferred = 3u;  // It found no room to wait in, and must be judged again.

// Step 2: every test that one thread can do alone.
uint judge(Candidate candidate, uint lane, bool was_visible) {
    Item item = candidate.item;
    if (!has(item.box.layers, view.layers) || has(candidate.flags, view.unwanted_flags)) return dropped;
    Batch batch = load_batch(item.batch);
    Detail detail = choose_detail(candidate, batch);
    if (detail.part == no_part) return dropped;
    bool occludes = !has(candidate.flags, item_never_early) && !detail.fades;
    Entry entry = Entry(key_of(batch, item.place, detail.part), batch.first_member + item.place, item.id,
                        item.box.slot_exponent & 0xFFFFFFu, weight_of(batch, detail.part),
                        has(variant, with_sorting) ? sort_key_of(item) : 0u, lane,
                        (detail.steady ? entry_steady : 0u) | (was_visible ? entry_was_visible : 0u));

    bool trusted = !has(candidate.flags, item_untrusted);
    ScreenBox box = project(candidate.box, view.lens);
    if (trusted && is_outside_view(candidate.box, box)) return dropped;
    bool is_new = splits() && !is_marked(work.old_marks, entry.key.key);

    box = with_depth_tolerance(box);
    Footprint footprint = Footprint(vec2(-unbounded), vec2(unbounded), unbounded, -1.0);
    if (trusted && (late_phase || !is_decisive() || view.min_pixels != 0.0)) footprint = footprint_of(box);
    bool too_small = is_too_small(candidate, footprint);
    if (too_small || candidate.faces_away) {
        if (is_decisive()) tally(too_small ? tally_by_size : tally_by_cone, 1u);
        return dropped;
    }
    occludes = occludes && area_of(footprint) >= view.early_min_pixels;
    if (!is_decisive() && !(occludes && (was_visible || is_large(footprint)))) return dropped;
    entry.weight += fill_weight(footprint);

#ifdef FACES
    bool is_due = (entry.key.key + view.frame) % frames_between_face_tests == 0u;
    bool tight = has(view.flags, view_tests_faces) && has_steps_left() &&
                 (is_due || !was_visible || !has(view.flags, view_is_settled));
#else
    const bool tight = false;
#endif
    uint verdict = trusted ? test_depth(candidate.box, footprint, box.reach, tight ? 1 : 12) : shown;
    if (verdict == hidden) {
        tally(tally_by_rectangle, 1u);
        tally(tally_weight_hidden, entry.weight);
        return dropped;
    }
    entry.flags |= (occludes ? entry_occludes : 0u) | (is_new ? entry_is_new : 0u);
#ifdef FACES
    if (tight && verdict == unsure) {
        uint place = add_box(box, footprint);
        if (place == no_place) return deferred;
        set_waiting(place, entry);
        return waits;
    }
#endif
    keep(entry);
    return kept;
}

// Returns false if it must be called again.
bool test_member(uint member, bool is_first_try) {
    uint group = member / group_size, lane = member % group_size;
    Item item = load_item(group, lane);
    uint count = member_count(group);
    bool was_visible = has(history[history_of(group) + lane / 32u], bit_of(lane));
    if (lane == 0u && is_first_try && is_decisive()) tally(tally_instances, count);

    uint outcome = dropped;
    if (lane < count && (was_visible || looks_at_newcomers())) {
        outcome = judge(make_candidate(item, group, lane), member, was_visible);
    }
    if (outcome <= kept) remember(member, was_visible, outcome == kept);
    return outcome != deferred;
}

// Step 3: the workgroup tests the faces of the boxes that wait, once they are many or no more will
// come. Returns false if some were deferred.
bool test_faces(bool is_last_round) {
#ifdef FACES
    barrier();
    uint asked = box_count;
    bool is_time = is_last_round || asked * 4u >= boxes_at_once * 3u;
    uint count = is_time ? min(asked, boxes_at_once) : 0u;
    test_boxes(count);
    if (THREAD < count) {
        Entry entry = waiting_entry(THREAD);
        tally(tally_undecided, 1u);
        if (box_shows(THREAD)) {
            keep(entry);
        } else {
            tally(tally_by_faces, 1u);
            tally(tally_weight_by_faces, entry.weight);
            tally(tally_weight_hidden, entry.weight);
        }
        remember(entry.lane, has(entry.flags, entry_was_visible), box_shows(THREAD));
    }
    barrier();
    if (is_time) empty_boxes();
    barrier();
    return asked <= boxes_at_once;
#else
    return true;
#endif
}

void test_members() {
    uint member = no_place;
    bool is_first_try = true;
    for (uint first = 0u; first < open_members(); first += is_first_try ? width : 0u) {
        if (is_first_try) member = member_at(first + THREAD);
        if (member != no_place && test_member(member, is_first_try)) member = no_place;
        is_first_try = test_faces(first + width >= open_members());
    }
}

// A small scene waits on chains of loads, so all of the view is brought into the cache at once.
// Returns 0, in a way that a compiler cannot foresee.
uint fetch_view() {
    return THREAD < view_row_vectors ? view_tables[view_index * view_row_vectors + THREAD].x & pass.zero : 0u;
}

void main() {
    if (!find_task()) return;
    uint zero = fetch_view();
    begin_marking();
    if (THREAD == 0u) open_count = 0u;
#ifdef FACES
    empty_boxes();
#endif
    barrier();
    if (split != finest_split) test_groups();
    test_members();
    if (has(work.flags, work_clears_stale)) clear_stale_marks(own_workgroup * width + THREAD, task_workgroups * width);
    finish_marking(zero);
}
