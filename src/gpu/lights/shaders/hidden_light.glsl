// The test of a light against the view's depth pyramid.
#include "../../shaders/pyramid.glsl"

TABLE(bind_light_pyramid, readonly, float, pyramid);

// Whether all of the light is farther than this nearness.
bool is_beyond(LightShape shape, float nearness) {
    SightlineLightGrid grid = view.space.grid;
    vec4 spread = vec4(grid.depth_axis * grid.perspective, 1.0 - grid.perspective);
    vec4 plane = view.nearness - spread * (nearness * (1.0 - light_rounding));
    plane.w += abs(view.nearness.w) * light_rounding;
    return is_behind(shape, plane);
}

// Reads windows of 4x4 cells, on the finest level where the bounds span two windows a side. Only
// depth hides a light, so whatever is see-through and in front of that depth keeps its lights.
bool is_hidden(LightShape shape, vec4 bounds) {
    const int max_windows = 256;
    shape.slack += view.depth_tolerance;
    ivec4 pixels = ivec4(clamp(bounds * view.tile_size + vec4(-0.5, -0.5, 0.5, 0.5), vec4(0.0),
                               vec2(view.size - 1u).xyxy));
    ivec2 span = max(pixels.zw - pixels.xy, 0);
    int level = clamp(findMSB(max(span.x, span.y) / 7) - 1, 0, top_level);
    ivec4 cells = pixels >> (level + 2);
    ivec2 windows = ((cells.zw - cells.xy) >> 2) + 1;
    PyramidLevel source = pyramid_level(view.first_cell, view.size, level);

    bool hidden = windows.x * windows.y <= max_windows;
    for (ivec2 corner = cells.xy; corner.y <= cells.w && hidden;) {
        float least = 1.0;
        [[unroll]] for (int i = 0; i < 16; ++i) {
            ivec2 cell = min(corner + ivec2(i & 3, i >> 2), cells.zw);
            least = min(least, pyramid[cell_index(source, cell)]);
        }
        hidden = least > 1e-12 && is_beyond(shape, least);
        corner = corner.x + 4 <= cells.z ? corner + ivec2(4, 0) : ivec2(cells.x, corner.y + 4);
    }
    return hidden;
}
