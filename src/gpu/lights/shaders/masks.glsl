// Writes 128 lights' bits of the mask of each column, row and slice, and the rest of the grid that
// needs no lists. A light flips its bit where each of its three runs of masks starts and ends, and
// a running exclusive or fills the runs in, so a large light costs no more than a small one.
#include "hidden_light.glsl"

TABLE(bind_light_report, writeonly, uint, report);

const bool drops_hidden = (variant & with_hidden_lights) != 0u;
const uint section = 8u;  // Of masks.

shared uint flips[(MOST_MASKS + section) * 4u];
shared uvec4 section_flips[MOST_MASKS / section];
shared uint kept_count, hidden_count;

uvec4 flips_at(uint mask) {
    return uvec4(flips[mask * 4u], flips[mask * 4u + 1u], flips[mask * 4u + 2u], flips[mask * 4u + 3u]);
}

void flip(uvec3 masks_of_axes) {
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        atomicXor(flips[masks_of_axes[axis] * 4u + THREAD / 32u], 1u << (THREAD % 32u));
    }
}

void place(LightRow row, LightSpace space) {
    LightShape shape = shape_of(row, space);
    if ((row.layers & space.layers) == 0u || is_outside_view(shape)) return;
    vec4 bounds = screen_bounds(shape, space, drops_hidden ? view.tile_parts : 1.0);
    ivec4 tiles = tiles_within(bounds);
    uvec2 slices = slices_within(space.grid, depths_of(shape, space.grid));
    if (tiles.z == 0 || slices.y == 0u) return;
    if (drops_hidden && is_hidden(shape, bounds)) {
        atomicAdd(hidden_count, 1u);
        return;
    }
    atomicAdd(kept_count, 1u);
    uvec3 axes = uvec3(0u, space.grid.columns, space.grid.columns + space.grid.rows);
    flip(axes + uvec3(tiles.xy, slices.x));
    flip(axes + uvec3(tiles.zw, slices.y));
}

void store_masks(uint vector) {
    if (THREAD * section < pass.mask_count) {
        uvec4 sum = uvec4(0u);
        [[unroll]] for (uint i = 0u; i < section; ++i) sum ^= flips_at(THREAD * section + i);
        section_flips[THREAD] = sum;
    }
    barrier();
    for (uint mask = THREAD; mask < pass.mask_count; mask += light_workgroup) {
        uvec4 bits = uvec4(0u);
        for (uint i = 0u; i < mask / section; ++i) bits ^= section_flips[i];
        [[unroll]] for (uint i = 0u; i < section; ++i) {
            uvec4 earlier = flips_at(mask / section * section + i);
            bits ^= i <= mask % section ? earlier : uvec4(0u);
        }
        store_mask(mask, vector, bits);
    }
}

void write_header() {
    if (THREAD < light_tally_count) {
        uint last = (pass.tallies ^ light_tally_count) + THREAD;
        report[THREAD] = tallies[last];
        tallies[last] = 0u;
    }
    if (THREAD == 0u) grid_header = view.space.grid;
}

// The workgroup after the last vector's writes the header, so that no light waits for it.
void write_masks(uint vector) {
    if (vector == pass.mask_vectors) write_header();
    if (vector >= pass.mask_vectors) return;
    uint id = vector * light_workgroup + THREAD;
    // Both loads are under way while the flips are cleared.
    LightRow row = lights[id < pass.light_count ? id : 0u];
    LightSpace space = view.space;
    if (THREAD == 0u) kept_count = hidden_count = 0u;
    for (uint i = THREAD; i < (pass.mask_count + section) * 4u; i += light_workgroup) flips[i] = 0u;
    barrier();

    if (id < space.grid.global_count) store_word(space.grid.first_global + id, global_ids[id]);
    if (id < pass.light_count) place(row, space);
    barrier();

    if (THREAD == light_workgroup - 1u) {
        atomicAdd(tallies[pass.tallies + light_tally_kept], kept_count);
        if (drops_hidden) atomicAdd(tallies[pass.tallies + light_tally_hidden], hidden_count);
    }
    store_masks(vector);
}
