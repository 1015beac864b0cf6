// The cheap test of a box against the pyramid.

const uint hidden = 0u;
const uint unsure = 1u;
const uint shown = 2u;

// Tests the footprint's rectangle against the finest level on which it spans 4x4 cells. A larger
// one takes several such windows, and past `max_windows` it is not tested.
uint test_rectangle(Footprint footprint, float reach, int max_windows, uvec2 size, uint first_cell) {
    ivec4 pixels = pixels_of(footprint, reach, vec2(size));
    ivec2 span = pixels.zw - pixels.xy;
    if (min(span.x, span.y) < 0) return hidden;
    int level = clamp(findMSB(int(uint(max(span.x, span.y) + 2) / 3u) - 1) - 1, 0, top_level);
    ivec4 cells = pixels >> (level + 2);
    ivec2 windows = ((cells.zw - cells.xy) >> 2) + 1;
    if (windows.x * windows.y > max_windows || footprint.nearest == unbounded) return unsure;

    PyramidLevel source = pyramid_level(first_cell, size, level);
    PyramidLevel finest = pyramid_level(first_cell, size, 0);
    float at_centre = pyramid[cell_index(finest, (pixels.xy + pixels.zw) >> 3)];
    float least = unbounded;
    float most = 0.0;
    for (ivec2 corner = cells.xy; corner.y <= cells.w && footprint.nearest < least;) {
        [[unroll]] for (int i = 0; i < 16; ++i) {
            float nearness = pyramid[cell_index(source, min(corner + ivec2(i & 3, i >> 2), cells.zw))];
            least = min(least, nearness);
            most = max(most, nearness);
        }
        corner = corner.x + 4 <= cells.z ? corner + ivec2(4, 0) : ivec2(cells.x, corner.y + 4);
    }
    if (footprint.nearest < least) return hidden;

    // It very likely shows if its centre is before the finest cell that it is in. A thin or clipped
    // box may miss that cell's farthest pixel, so it must be before all the others too.
    float farthest = is_within_view(footprint, vec2(size)) && min(span.x, span.y) >= 8 ? at_centre : max(most, at_centre);
    return windows == ivec2(1) && footprint.centre_nearness > farthest ? shown : unsure;
}
