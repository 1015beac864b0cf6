// Writes 128 lights' bits of the mask of each column, row and slice, and the rest of the grid that
// needs no lists. A light flips its bit where each of its three runs of masks starts and ends, and
// a running exclusive or fills the runs in, so a large light costs no more than a small one.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "light_pass.glsl"

TABLE(bind_light_rows, readonly, LightRow, lights);
TABLE(bind_light_tallies, READ_WRITE, uint, tallies);
TABLE(bind_light_report, writeonly, uint, report);
GRID_BUFFER(bind_light_grid, writeonly, uint, words);
GRID_BUFFER(bind_light_masks, writeonly, uvec4, masks);

const bool drops_hidden = (variant & with_hidden_lights) != 0u;
const uint section = 8u;  // Of masks.

shared LightView view;
shared uint flips[(max_mask_count + section) * 4u];
shared uvec4 section_flips[max_mask_count / section];
shared uint kept_count, hidden_count;

#include "hidden_light.glsl"

uvec4 flips_at(uint mask) {
    return uvec4(flips[mask * 4u], flips[mask * 4u + 1u], flips[mask * 4u + 2u], flips[mask * 4u + 3u]);
}

void flip(uvec3 masks_of_axes) {
    uint thread = gl_LocalInvocationIndex;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        atomicXor(flips[masks_of_axes[axis] * 4u + thread / 32u], 1u << (thread % 32u));
    }
}

void place(LightRow row) {
    LightSpace space = view.space;
    LightShape shape = shape_of(row, space);
    bool outside = (row.layers & space.layers) == 0u;
    for (uint i = 0u; i < view.plane_count; i += 2u) {
        bool first = is_behind(shape, view.planes[i]), second = is_behind(shape, view.planes[i + 1u]);
        outside = outside || first || second;
    }
    if (outside) return;

    // The pyramid's finest cells are 4 pixels wide.
    vec4 bounds = screen_bounds(shape, space, drops_hidden ? min(2.0 / view.tile_size, 1.0) : 1.0);
    ivec4 tiles = tiles_within(bounds);
    uvec2 slices = slices_within(space.grid, depths_of(shape, space.grid));
    if (bounds.x >= bounds.z || bounds.y >= bounds.w || slices.y == 0u) return;
    if (drops_hidden && is_hidden(shape, bounds)) {
        atomicAdd(hidden_count, 1u);
        return;
    }
    atomicAdd(kept_count, 1u);
    uvec3 axes = uvec3(0u, space.grid.columns, space.grid.columns + space.grid.rows);
    flip(axes + uvec3(tiles.xy, slices.x));
    flip(axes + uvec3(tiles.zw, slices.y));
}

void write_masks(uint vector, uint mask_count) {
    uint thread = gl_LocalInvocationIndex;
    if (thread * section < mask_count) {
        uvec4 sum = uvec4(0u);
        [[unroll]] for (uint i = 0u; i < section; ++i) sum ^= flips_at(thread * section + i);
        section_flips[thread] = sum;
    }
    barrier();
    for (uint mask = thread; mask < mask_count; mask += light_workgroup) {
        uvec4 bits = uvec4(0u);
        for (uint i = 0u; i < mask / section; ++i) bits ^= section_flips[i];
        [[unroll]] for (uint i = 0u; i < section; ++i) {
            if (i <= mask % section) bits ^= flips_at(mask - i);
        }
        masks[mask * pass.mask_vectors + vector] = bits;
    }
}

// The last workgroup has no lights, so that none waits for this.
void write_header() {
    uint thread = gl_LocalInvocationIndex;
    if (thread < light_tally_count) {
        uint last = (pass.tallies ^ light_tally_count) + thread;
        report[thread] = tallies[last];
        tallies[last] = 0u;
    }
    if (thread == 0u) words_header = light_view.space.grid;
}

void main() {
    uint vector = workgroup_index();
    if (vector == pass.mask_vectors) write_header();
    if (vector >= pass.mask_vectors) return;
    uint thread = gl_LocalInvocationIndex;
    uint id = vector * light_workgroup + thread;
    LightRow row = lights[id < pass.light_count ? id : 0u];
    if (thread == light_workgroup - 1u) {
        view = light_view;
        kept_count = 0u;
        hidden_count = 0u;
    }
    for (uint i = thread; i < (pass.mask_count + section) * 4u; i += light_workgroup) flips[i] = 0u;
    barrier();

    if (id < view.space.grid.global_count) words[view.space.grid.first_global + id] = global_ids[id];
    if (id < pass.light_count) place(row);
    barrier();

    if (thread == light_workgroup - 1u) {
        atomicAdd(tallies[pass.tallies + light_tally_kept], kept_count);
        if (drops_hidden) atomicAdd(tallies[pass.tallies + light_tally_hidden], hidden_count);
    }
    write_masks(vector, pass.mask_count);
}
