// All that the tests of groups and of members share.
#include "../../shaders/common.glsl"
#include "frame.glsl"

TABLE(bind_pyramid, readonly, float, pyramid);

#include "../../shaders/pyramid.glsl"
#include "../../tables/shaders/world_box.glsl"
#include "screen_box.glsl"
#include "view_volume.glsl"
#include "rectangle_test.glsl"
#include "depth_tests.glsl"
#include "candidate.glsl"
#include "tallies.glsl"

const int most_group_windows = 4;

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

// The group at this place among the view's, of which it has `count`.
uint group_at(uint index, uint count, uint first_listed) {
    uint leaf_count = count - pass.patch_count;
    if (has(variant, with_patches) && index >= leaf_count) return pass.leaf_count + index - leaf_count;
    return first_listed == no_place ? index : table_word(first_listed + index);
}

void forget_group(uint group) {
    history[history_of(group)] = history[history_of(group) + 1u] = 0u;
}

void tally_hidden_group(uint count, Footprint footprint) {
    tally(tally_with_group, count);
    tally(tally_weights + tally_with_group, fill_weight(footprint));
}
