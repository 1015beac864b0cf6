// Which cells of a light grid a light reaches. This file is both C++ and GLSL, and follows
// sightline/lights.glsl. Past those of a light's ball, every bound comes from a plane that is
// checked to have all of the light on one side, so a poor choice of planes can only loosen it.
// Nothing divides by zero or makes a NaN, since Vulkan leaves what follows from one to the driver.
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
    float unused;
    // x_axis and y_axis, as their parts along the depth axis and their lengths across it. A
    // parallel view has their whole lengths.
    vec2 middle;
    vec2 scale;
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

SIGHTLINE_FUNCTION bool is_spot(LightShape shape) {
    return shape.cosine >= -1.0f;
}

// At least the greatest dot(normal, p) of the light's points p.
SIGHTLINE_FUNCTION float farthest_along(LightShape shape, vec3 normal) {
    float size = length(normal);
    float along = dot(normal, shape.direction);
    float at_rim = shape.cosine * along + shape.sine * length(normal - shape.direction * along);
    float reach = along >= shape.cosine * size ? size : max(at_rim, 0.0f);
    return dot(normal, shape.apex) + reach * shape.range + size * shape.slack;
}

SIGHTLINE_FUNCTION bool is_behind(LightShape shape, vec4 plane) {
    return farthest_along(shape, vec3(plane)) + plane.w < 0.0f;
}

// The least and the greatest tile coordinate of the light's ball along one axis.
SIGHTLINE_FUNCTION vec2 ball_bounds(LightShape shape, SightlineLightGrid grid, vec3 axis,
                                    float middle, float scale) {
    const float unbounded = 1e6f;
    float radius = shape.range + shape.slack;
    float place = dot(axis, shape.apex);
    if (grid.perspective == 0.0f) return vec2(place - radius * scale, place + radius * scale);
    // The ball's outline lies at its centre's angle, less and plus the angle that it subtends.
    float depth = dot(grid.depth_axis, shape.apex);
    float aside = (place - middle * depth) / scale;
    float square = aside * aside + depth * depth - radius * radius;
    float tangent = sqrt(max(square, 0.0f));
    vec2 asides = aside * tangent + vec2(-radius, radius) * depth;
    vec2 depths = depth * tangent + vec2(radius, -radius) * aside;
    vec2 least_depths = abs(asides) / unbounded + least_square;
    vec2 bounds = middle + scale * (asides / max(depths, least_depths));
    return vec2(square > 0.0f && depths.x > least_depths.x ? bounds.x : -unbounded,
                square > 0.0f && depths.y > least_depths.y ? bounds.y : unbounded);
}

// Moves a bound inward by `stride`, if the light lies wholly past the plane there.
SIGHTLINE_FUNCTION float tighten(float bound, float stride, LightShape shape,
                                 SightlineLightGrid grid, vec3 axis) {
    float edge = bound + stride;
    vec3 normal = axis - grid.depth_axis * (edge * grid.perspective);
    return is_behind(shape, vec4(normal, edge * (grid.perspective - 1.0f)) * -stride) ? edge
                                                                                      : bound;
}

// The least x and y, then the greatest, in tiles. A spot's are searched for within its ball's, in
// steps of one tile over `parts`.
SIGHTLINE_FUNCTION vec4 screen_bounds(LightShape shape, LightSpace space, float parts) {
    SightlineLightGrid grid = space.grid;
    vec2 x = ball_bounds(shape, grid, grid.x_axis, space.middle.x, space.scale.x);
    vec2 y = ball_bounds(shape, grid, grid.y_axis, space.middle.y, space.scale.y);
    vec2 size = vec2(space.width, space.height);
    vec2 low = clamp(vec2(x.x, y.x), vec2(0.0f), size);
    vec2 high = clamp(vec2(x.y, y.y), vec2(0.0f), size);
    if (!is_spot(shape) || low.x >= high.x || low.y >= high.y) return vec4(low, high);

    low = floor(low * parts) / parts;
    high = ceil(high * parts) / parts;
    int steps = int(max(high.x - low.x, high.y - low.y) * parts - 0.5f);
    for (int bit = findMSB(steps); bit >= 0; --bit) {
        float stride = float(1 << bit) / parts;
        low = vec2(tighten(low.x, stride, shape, grid, grid.x_axis),
                   tighten(low.y, stride, shape, grid, grid.y_axis));
        high = vec2(tighten(high.x, -stride, shape, grid, grid.x_axis),
                    tighten(high.y, -stride, shape, grid, grid.y_axis));
    }
    return vec4(low, min(high, size));
}

// The first column and row, then the ends. All are 0 for bounds that hold nothing.
SIGHTLINE_FUNCTION ivec4 tiles_within(vec4 bounds) {
    if (bounds.x >= bounds.z || bounds.y >= bounds.w) return ivec4(0);
    return ivec4(floor(bounds.x), floor(bounds.y), ceil(bounds.z), ceil(bounds.w));
}

// The least and the greatest.
SIGHTLINE_FUNCTION vec2 depths_of(LightShape shape, SightlineLightGrid grid) {
    float least = -farthest_along(shape, -grid.depth_axis);
    return vec2(grid.perspective != 0.0f ? max(least, 0.0f) : least,
                farthest_along(shape, grid.depth_axis));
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
    float square = max(dot(half_side, half_side), least_square);
    return half_side * (clamp(dot(offset, half_side), -spread * square, spread * square) / square);
}

// The tile's point at a depth that is about the nearest to `target`.
SIGHTLINE_FUNCTION vec3 nearest_in_tile(TileShape tile, SightlineLightGrid grid, float depth,
                                        vec3 target) {
    float spread = sightline_spread(grid, depth);
    vec3 centre = tile.centre * spread + tile.depth_step * depth;
    return centre + clamp_along(target - centre, tile.half_x, spread) +
           clamp_along(target - centre, tile.half_y, spread);
}

// About the nearest. Planes can only bound a light's convex hull, which for a cone wider than a
// half-space is the ball cut off at its rim.
SIGHTLINE_FUNCTION vec3 nearest_in_spot(LightShape shape, vec3 point) {
    vec3 offset = point - shape.apex;
    float along = dot(offset, shape.direction);
    vec3 across = offset - shape.direction * along;
    float per_length = inversesqrt(max(dot(offset, offset), least_square));
    float shrink = min(shape.range * per_length, 1.0f);
    float past_rim =
        shape.cosine < 0.0f ? max(shape.cosine * shape.range - along * shrink, 0.0f) : 0.0f;
    vec3 in_ball = offset * shrink + shape.direction * past_rim;

    vec3 side = shape.direction * shape.cosine +
                across * (shape.sine * inversesqrt(max(dot(across, across), least_square)));
    vec3 on_side = side * clamp(dot(offset, side), 0.0f, shape.range);
    return shape.apex +
           (shape.cosine < 0.0f || along * per_length >= shape.cosine ? in_ball : on_side);
}

// The least dot(normal, p) of the tile's points p at a depth is x times the depth, plus y.
SIGHTLINE_FUNCTION vec2 least_along(TileShape tile, SightlineLightGrid grid, vec3 normal) {
    float across =
        dot(normal, tile.centre) - abs(dot(normal, tile.half_x)) - abs(dot(normal, tile.half_y));
    return vec2(dot(normal, tile.depth_step) + across * grid.perspective,
                across * (1.0f - grid.perspective));
}

// Narrows the depths to the cap of the light's ball that lies past a plane along the whole tile.
SIGHTLINE_FUNCTION vec2 trim_to_cap(vec2 depths, LightShape shape, TileShape tile,
                                    SightlineLightGrid grid) {
    float depth = dot(grid.depth_axis, shape.apex);
    vec3 aside = nearest_in_tile(tile, grid, max(depth, depths.x), shape.apex) - shape.apex;
    aside -= grid.depth_axis * dot(grid.depth_axis, aside);
    vec2 least = least_along(tile, grid, aside);
    vec3 normal = aside - grid.depth_axis * least.x;
    float square = dot(normal, normal);
    // What is left of a normal that has cancelled is rounding.
    if (square <= max(0.25f * dot(aside, aside), least_square)) return depths;

    float per_length = inversesqrt(square);
    float radius = shape.range + shape.slack;
    float gap = (least.y - dot(normal, shape.apex)) * per_length - shape.slack;
    if (gap > radius) return vec2(1.0f, 0.0f);
    float along = dot(normal, grid.depth_axis) * per_length;
    float rim = sqrt(max((radius - gap) * (radius + gap), 0.0f)) *
                    length(normal * per_length - grid.depth_axis * along) +
                shape.slack;
    return vec2(-along * radius >= gap ? depths.x : max(depths.x, depth + gap * along - rim),
                along * radius >= gap ? depths.y : min(depths.y, depth + gap * along + rim));
}

// Takes off the depths at which a plane with this normal parts the tile from the light.
SIGHTLINE_FUNCTION vec2 trim_depths(vec2 depths, vec3 normal, LightShape shape, TileShape tile,
                                    SightlineLightGrid grid) {
    const float nowhere = 1e30f;
    vec2 least = least_along(tile, grid, normal);
    float slope = least.x;
    float bound = farthest_along(shape, normal) - least.y;
    // A normal whose square underflows would make the light a point.
    bool sound = dot(normal, normal) > least_square;
    bool near_parted = sound && slope * depths.x > bound;
    bool far_parted = sound && slope * depths.y > bound;
    // A plane that parts only one end has a slope, and crosses between the two.
    bool crosses = near_parted != far_parted;
    float crossing = (crosses ? bound : nowhere) / (crosses ? slope : 1.0f);
    return vec2(near_parted ? crossing : depths.x,
                far_parted && !near_parted ? crossing : depths.y);
}

// The slices in which the light reaches a tile. For a spot, each round moves both ends of the
// depths toward the cone, as far as the plane that faces the tile there allows.
SIGHTLINE_FUNCTION uvec2 slices_in_tile(LightShape shape, TileShape tile, SightlineLightGrid grid) {
    vec2 depths = trim_to_cap(depths_of(shape, grid), shape, tile, grid);
    vec3 near_target = shape.apex, far_target = shape.apex;
    for (int rounds = is_spot(shape) ? 3 : 0; rounds > 0 && depths.x <= depths.y; --rounds) {
        vec3 near_point = nearest_in_tile(tile, grid, depths.x, near_target);
        vec3 far_point = nearest_in_tile(tile, grid, depths.y, far_target);
        near_target = nearest_in_spot(shape, near_point);
        far_target = nearest_in_spot(shape, far_point);
        vec2 by_near = trim_depths(depths, near_point - near_target, shape, tile, grid);
        vec2 by_far = trim_depths(depths, far_point - far_target, shape, tile, grid);
        depths = vec2(max(by_near.x, by_far.x), min(by_near.y, by_far.y));
    }
    return slices_within(grid, depths);
}

#endif
