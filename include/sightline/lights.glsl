// Finds the lights of a point, in any stage of Vulkan GLSL or of OpenGL 4.5. It includes nothing,
// so its text can also be pasted after a shader's #version line.
//
//     #define SIGHTLINE_LIGHTS_BINDING set = 0, binding = 3  // In OpenGL: binding = 3
//     #include "sightline/lights.glsl"
//
//     SightlineLights lights = sightline_lights_at(position);  // World minus View::origin.
//     for (uint id; sightline_next_light(lights, id);) colour += shade(my_lights[id]);
//
// Bind the buffer that the culler returned for the view there. Ids come in ascending order, and
// include every light that reaches the point, if the view can see the point.
#ifndef SIGHTLINE_LIGHTS_GLSL
#define SIGHTLINE_LIGHTS_GLSL

// The grid's definition is also compiled into the library's own shaders, and as C++.
#ifndef SIGHTLINE_FUNCTION
#define SIGHTLINE_FUNCTION
#endif

// The start of the buffer. Offsets count the 32-bit words after it.
struct SightlineLightGrid {
    vec3 apex;  // Where the tile coordinates and the depth are 0: in perspective, the eye.
    uint columns;
    vec3 x_axis;
    uint rows;
    vec3 y_axis;
    uint slices;
    vec3 depth_axis;
    float perspective;  // 1, or 0 in a parallel view.
    float depth_scale;
    float depth_bias;
    float slices_per_doubling;  // 0 for linear slices.
    uint mask_words;  // Of each mask. Those of the columns start at 0; rows and slices follow.
    uint first_global;
    uint global_count;
    uint first_cluster;  // An offset and a count for each, by row, column and slice.
    uint has_lists;
};

// In place of a cluster's offset, if its list did not fit.
const uint sightline_no_list = 0xFFFFFFFFu;

// What tile coordinates are divided by, at a depth.
SIGHTLINE_FUNCTION float sightline_spread(SightlineLightGrid grid, float depth) {
    return grid.perspective != 0.0f ? depth : 1.0f;
}

// Slice i holds the depths for which this is from i to i + 1.
SIGHTLINE_FUNCTION float sightline_slice_coordinate(SightlineLightGrid grid, float depth) {
    float scaled = depth * grid.depth_scale + grid.depth_bias;
    if (grid.slices_per_doubling == 0.0f) return scaled;
    return log2(max(scaled, 1.0f)) * grid.slices_per_doubling;
}

// The first and last cells also hold all that lies beyond them.
SIGHTLINE_FUNCTION uint sightline_cell(float coordinate, uint cells) {
    // The second limit holds whatever a driver makes of a position that is not a number.
    return min(uint(coordinate >= 1.0f ? min(coordinate, 65536.0f) : 0.0f), cells - 1u);
}

// Column, row and slice.
SIGHTLINE_FUNCTION uvec3 sightline_cells_at(SightlineLightGrid grid, vec3 position) {
    vec3 offset = position - grid.apex;
    float depth = dot(grid.depth_axis, offset);
    vec2 tile = vec2(dot(grid.x_axis, offset), dot(grid.y_axis, offset)) /
                max(sightline_spread(grid, depth), 1e-18f);
    return uvec3(sightline_cell(tile.x, grid.columns), sightline_cell(tile.y, grid.rows),
                 sightline_cell(sightline_slice_coordinate(grid, depth), grid.slices));
}

SIGHTLINE_FUNCTION uint sightline_cluster_index(SightlineLightGrid grid, uvec3 cells) {
    return (cells.z * grid.rows + cells.y) * grid.columns + cells.x;
}

// Where the masks of a column, a row and a slice start.
SIGHTLINE_FUNCTION uvec3 sightline_masks_of(SightlineLightGrid grid, uvec3 cells) {
    return (cells + uvec3(0u, grid.columns, grid.columns + grid.rows)) * grid.mask_words;
}

// Where a cluster's offset and count are.
SIGHTLINE_FUNCTION uint sightline_list_of(SightlineLightGrid grid, uvec3 cells) {
    return grid.first_cluster + ((cells.y * grid.columns + cells.x) * grid.slices + cells.z) * 2u;
}

#ifndef SIGHTLINE_GRID_ONLY
#ifndef SIGHTLINE_LIGHTS_BINDING
#error Define SIGHTLINE_LIGHTS_BINDING first, for example as: binding = 3
#endif

layout(std430, SIGHTLINE_LIGHTS_BINDING) restrict readonly buffer SightlineLightBuffer {
    SightlineLightGrid sightline_grid;
    uint sightline_words[];
};

// A walk through the lights of one cluster. Its fields are private.
struct SightlineLights {
    bool listed;
    uint next;  // A word of the list, or of the masks.
    uint end;
    uvec3 masks;
    uint bits;   // What is left of the last word of the masks.
    uint local;  // The next light with a range.
    uint next_global;
};

const uint sightline_no_light = 0xFFFFFFFFu;

void sightline_fetch_local(inout SightlineLights lights) {
    lights.local = sightline_no_light;
    if (lights.listed) {
        if (lights.next < lights.end) lights.local = sightline_words[lights.next++];
        return;
    }
    while (lights.bits == 0u && lights.next < lights.end) {
        uvec3 at = lights.masks + lights.next++;
        lights.bits = sightline_words[at.x] & sightline_words[at.y] & sightline_words[at.z];
    }
    if (lights.bits != 0u) lights.local = (lights.next - 1u) * 32u + uint(findLSB(lights.bits));
    lights.bits &= lights.bits - 1u;
}

// For heat maps. `position` is in the world, minus View::origin.
uint sightline_cluster_at(vec3 position) {
    return sightline_cluster_index(sightline_grid, sightline_cells_at(sightline_grid, position));
}

// `position` is the point that is being lit: in the world, minus View::origin.
SightlineLights sightline_lights_at(vec3 position) {
    SightlineLightGrid grid = sightline_grid;
    uvec3 cells = sightline_cells_at(grid, position);
    SightlineLights lights =
        SightlineLights(false, 0u, grid.mask_words, sightline_masks_of(grid, cells), 0u, 0u, 0u);
    if (grid.has_lists != 0u) {
        uint list = sightline_list_of(grid, cells);
        uint first = sightline_words[list];
        if (first != sightline_no_list) {
            lights.listed = true;
            lights.next = first;
            lights.end = first + sightline_words[list + 1u];
        }
    }
    sightline_fetch_local(lights);
    return lights;
}

// Gives the next id, or returns false after the last.
bool sightline_next_light(inout SightlineLights lights, out uint id) {
    id = sightline_no_light;
    if (lights.next_global < sightline_grid.global_count) {
        id = sightline_words[sightline_grid.first_global + lights.next_global];
    }
    if (id < lights.local) {
        ++lights.next_global;
        return true;
    }
    id = lights.local;
    sightline_fetch_local(lights);
    return id != sightline_no_light;
}

#endif
#endif
