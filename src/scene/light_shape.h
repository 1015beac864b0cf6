// Which cells of a light grid a light reaches. This file is both C++ and GLSL, and follows
// sightline/lights.glsl. Every bound comes from a plane that is checked to have all of the light on
// one side, so a poor choice of planes can only loosen it.
#ifndef SIGHTLINE_LIGHT_SHAPE_H
#define SIGHTLINE_LIGHT_SHAPE_H

// A light as it is stored, at any distance from zero.
struct LightRow {
    vec3 position;
    float range;
    vec3 residue;  // What `position` rounded away.
    uint layers;   // None for a light on the global list.
    vec3 direction;
    float cosine;  // Of the half-angle, widened by a host's rounding. Below -1 for a point light.
};

// A grid, and what else is needed to place lights in it. Its origin is the grid's apex.
struct LightSpace {
    SightlineLightGrid grid;
    vec3 origin;  // In the world.
    uint layers;
    vec3 origin_residue;
    float slack;  // How far rounding can move a host's point that lies near the eye.
    // A point is (x * x_step + y * y_step) * spread + depth * depth_step, with x and y in tiles.
    vec3 x_step;
    float width;  // Of the viewport, in tiles.
    vec3 y_step;
    float height;
    vec3 depth_step;
    float first_stride;  // Half of a power of two that is at least the columns and the rows.
};

// A sector of a ball, in a LightSpace.
struct LightShape {
    vec3 apex;
    float range;
    vec3 direction;
    float cosine;
    float sine;
    float slack;
};

// Covers the rounding of the look-up and of these tests, for each unit of distance from the eye.
const float light_rounding = 1.0f / 131072.0f;
const float least_square = 1e-30f;

SIGHTLINE_FUNCTION LightShape shape_of(LightRow row, LightSpace space) {
    precise vec3 apex = (row.position - space.origin) + (row.residue - space.origin_residue);
    LightShape shape;
    shape.apex = apex;
    shape.range = row.range;
    shape.direction = row.direction;
    shape.cosine = row.cosine;
    shape.sine = sqrt(max((1.0f - row.cosine) * (1.0f + row.cosine), 0.0f));
    shape.slack = space.slack + light_rounding * (dot(abs(apex), vec3(1.0f)) + row.range);
    return shape;
}

// The direction within the cone that is closest to `unit`, and in w the cosine between the two.
SIGHTLINE_FUNCTION vec4 closest_direction(LightShape shape, vec3 unit) {
    float along = dot(unit, shape.direction);
    if (along >= shape.cosine) return vec4(unit, 1.0f);
    vec3 across = unit - shape.direction * along;
    float square = max(dot(across, across), least_square);
    float scale = shape.sine * inversesqrt(square);
    return vec4(shape.direction * shape.cosine + across * scale,
                shape.cosine * along + scale * square);
}

// In w, at least the greatest dot(normal, p) of the light's points p. In xyz, about that point.
SIGHTLINE_FUNCTION vec4 farthest_along(LightShape shape, vec3 normal) {
    float square = max(dot(normal, normal), least_square);
    float scale = inversesqrt(square);
    vec4 closest = closest_direction(shape, normal * scale);
    float reach = closest.w > 0.0f ? shape.range : 0.0f;
    return vec4(shape.apex + vec3(closest) * reach,
                dot(normal, shape.apex) + square * scale * (reach * closest.w + shape.slack));
}

SIGHTLINE_FUNCTION bool is_behind(LightShape shape, vec4 plane) {
    return farthest_along(shape, vec3(plane)).w + plane.w < 0.0f;
}

// One step of the search for how many tiles lie between a side of the grid and the light. It holds
// the most that was proved in x, and where it has got to in y. `inward` and `start` give the
// distance from that side as dot(inward, p) / spread - start.
SIGHTLINE_FUNCTION vec2 search_gap(vec2 search, float stride, LightShape shape,
                                   SightlineLightGrid grid, vec3 inward, float start) {
    float gap = search.y + stride;
    float edge = start + gap;
    vec4 farthest = farthest_along(shape, grid.depth_axis * (edge * grid.perspective) - inward);
    if (farthest.w + edge * (1.0f - grid.perspective) < 0.0f) return vec2(gap);
    // The plane may cut the light only behind the eye. One further in then clears it.
    bool behind = sightline_spread(grid, dot(grid.depth_axis, vec3(farthest))) < 0.0f;
    return vec2(search.x, behind ? gap : search.y);
}

// The least x and y, then the greatest, in tiles. They are multiples of `finest`, a power of two.
SIGHTLINE_FUNCTION vec4 screen_bounds(LightShape shape, LightSpace space, float finest) {
    SightlineLightGrid grid = space.grid;
    vec2 size = vec2(float(grid.columns), float(grid.rows));
    vec2 left = vec2(0.0f), top = left, right = left, bottom = left;
    for (float stride = space.first_stride; stride >= finest; stride *= 0.5f) {
        left = search_gap(left, stride, shape, grid, grid.x_axis, 0.0f);
        top = search_gap(top, stride, shape, grid, grid.y_axis, 0.0f);
        right = search_gap(right, stride, shape, grid, -grid.x_axis, -size.x);
        bottom = search_gap(bottom, stride, shape, grid, -grid.y_axis, -size.y);
    }
    return vec4(left.x, top.x, size.x - right.x, size.y - bottom.x);
}

// The first column and row, then the ends. A light outside the view may have an end before a first.
SIGHTLINE_FUNCTION ivec4 tiles_within(vec4 bounds) {
    return ivec4(floor(bounds.x), floor(bounds.y), ceil(bounds.z), ceil(bounds.w));
}

// The least and the greatest.
SIGHTLINE_FUNCTION vec2 depths_of(LightShape shape, SightlineLightGrid grid) {
    float least = -farthest_along(shape, -grid.depth_axis).w;
    return vec2(grid.perspective != 0.0f ? max(least, 0.0f) : least,
                farthest_along(shape, grid.depth_axis).w);
}

// The first slice and the end, which are both 0 if the least depth is above the greatest.
SIGHTLINE_FUNCTION uvec2 slices_within(SightlineLightGrid grid, vec2 depths) {
    const float margin = 1.0f / 1024.0f;
    if (depths.x > depths.y) return uvec2(0u);
    return uvec2(
        sightline_cell(sightline_slice_coordinate(grid, depths.x) - margin, grid.slices),
        sightline_cell(sightline_slice_coordinate(grid, depths.y) + margin, grid.slices) + 1u);
}

// A tile's cross-section where the spread is 1.
struct TileShape {
    vec3 centre;
    vec3 half_x;
    vec3 half_y;
    vec3 depth_step;
};

SIGHTLINE_FUNCTION TileShape tile_shape(LightSpace space, uvec2 cell) {
    vec2 corner = vec2(cell);
    vec2 half_size = min(vec2(space.width, space.height) - corner, vec2(1.0f)) * 0.5f;
    TileShape tile;
    tile.half_x = space.x_step * half_size.x;
    tile.half_y = space.y_step * half_size.y;
    tile.centre = space.x_step * corner.x + space.y_step * corner.y + tile.half_x + tile.half_y;
    tile.depth_step = space.depth_step;
    return tile;
}

SIGHTLINE_FUNCTION vec3 clamp_along(vec3 offset, vec3 half_side, float spread) {
    return half_side * clamp(dot(offset, half_side) / dot(half_side, half_side), -spread, spread);
}

// The tile's point at a depth that is about the nearest to `target`.
SIGHTLINE_FUNCTION vec3 nearest_in_tile(TileShape tile, SightlineLightGrid grid, float depth,
                                        vec3 target) {
    float spread = sightline_spread(grid, depth);
    vec3 centre = tile.centre * spread + tile.depth_step * depth;
    return centre + clamp_along(target - centre, tile.half_x, spread) +
           clamp_along(target - centre, tile.half_y, spread);
}

SIGHTLINE_FUNCTION vec3 nearest_in_light(LightShape shape, vec3 point) {
    vec3 offset = point - shape.apex;
    float square = max(dot(offset, offset), least_square);
    float scale = inversesqrt(square);
    vec4 closest = closest_direction(shape, offset * scale);
    return shape.apex + vec3(closest) * clamp(square * scale * closest.w, 0.0f, shape.range);
}

// Takes off the depths at which a plane with this normal parts the tile from the light.
SIGHTLINE_FUNCTION vec2 trim_depths(vec2 depths, vec3 normal, LightShape shape, TileShape tile,
                                    SightlineLightGrid grid) {
    float across =
        dot(normal, tile.centre) - abs(dot(normal, tile.half_x)) - abs(dot(normal, tile.half_y));
    float slope = dot(normal, tile.depth_step) + across * grid.perspective;
    float bound = farthest_along(shape, normal).w - across * (1.0f - grid.perspective);
    bool near_parted = slope * depths.x > bound;
    bool far_parted = slope * depths.y > bound;
    if (depths.x > depths.y || (near_parted && far_parted)) return vec2(1.0f, 0.0f);
    return vec2(near_parted ? bound / slope : depths.x, far_parted ? bound / slope : depths.y);
}

// The slices in which the light reaches a tile. Each round moves both ends of the depths toward the
// light, as far as the plane that faces the tile there allows.
SIGHTLINE_FUNCTION uvec2 slices_in_tile(LightShape shape, TileShape tile, SightlineLightGrid grid) {
    bool is_spot = shape.cosine >= -1.0f;
    vec2 depths = depths_of(shape, grid);
    vec3 near_target = shape.apex, far_target = shape.apex;
    for (int rounds = is_spot ? 4 : 2; rounds > 0 && depths.x <= depths.y; --rounds) {
        vec3 near_point = nearest_in_tile(tile, grid, depths.x, near_target);
        vec3 far_point = nearest_in_tile(tile, grid, depths.y, far_target);
        if (is_spot) {
            near_target = nearest_in_light(shape, near_point);
            far_target = nearest_in_light(shape, far_point);
        }
        depths = trim_depths(depths, near_point - near_target, shape, tile, grid);
        depths = trim_depths(depths, far_point - far_target, shape, tile, grid);
    }
    return slices_within(grid, depths);
}

#endif
