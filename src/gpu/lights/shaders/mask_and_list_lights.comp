// Writes the masks and the lists in one dispatch, where there are so few lights and tiles that each
// tile can look at every light sooner than it could wait for the masks.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "light_pass.glsl"
#include "light_view.glsl"

#define MOST_MASKS max_direct_masks
#include "masks.glsl"

uvec2 tile;
shared uint near_tile[max_direct_lights / 32u];

uvec4 tile_bits(uint vector) {
    return uvec4(near_tile[vector * 4u], near_tile[vector * 4u + 1u], near_tile[vector * 4u + 2u],
                 near_tile[vector * 4u + 3u]);
}

// What the masks would have said, beyond the test of its ball against the tile's sides.
bool may_reach_tile(LightShape shape) {
    if (is_outside_view(shape)) return false;
    if (!is_spot(shape)) return true;
    ivec4 tiles = tiles_within(screen_bounds(shape, view.space, 1.0));
    return all(lessThanEqual(tiles.xy, ivec2(tile))) && all(lessThan(ivec2(tile), tiles.zw));
}

#include "lists.glsl"

// Marks the lights whose balls are not beyond one of the tile's four sides.
void find_near_lights() {
    const uint at_once = 8u;
    LightSpace space = view.space;
    SightlineLightGrid grid = space.grid;
    vec2 centre = vec2(tile) + 0.5;
    vec2 lean = (abs(centre - space.middle) + 0.5) * grid.perspective;
    vec2 normal_lengths = sqrt(space.scale * space.scale + lean * lean);
    for (uint first = THREAD; first < pass.light_count; first += at_once * light_workgroup) {
        LightRow rows[at_once];
        [[unroll]] for (uint i = 0u; i < at_once; ++i) {
            rows[i] = lights[min(first + i * light_workgroup, pass.light_count - 1u)];
        }
        [[unroll]] for (uint i = 0u; i < at_once; ++i) {
            uint id = first + i * light_workgroup;
            LightShape shape = shape_of(rows[i], space);
            float spread = sightline_spread(grid, dot(grid.depth_axis, shape.apex));
            vec2 place = vec2(dot(grid.x_axis, shape.apex), dot(grid.y_axis, shape.apex));
            vec2 gaps = abs(place - centre * spread) - 0.5 * spread;
            bool beyond = any(greaterThan(gaps, normal_lengths * (shape.range + shape.slack)));
            if (!beyond && (rows[i].layers & space.layers) != 0u && id < pass.light_count) {
                atomicOr(near_tile[id / 32u], 1u << id % 32u);
            }
        }
    }
}

void main() {
    uint index = workgroup_index();
    if (index >= pass.tiles) {
        write_masks(index - pass.tiles);
        return;
    }
    tile = uvec2(index % pass.columns, index / pass.columns);
    if (THREAD < max_direct_lights / 32u) near_tile[THREAD] = 0u;
    barrier();
    find_near_lights();
    barrier();
    write_lists();
}
