// A box in homogeneous screen space (x, y, nearness, w), and where it falls.

struct ScreenBox {
    vec4 centre;
    mat3x4 axes;
    vec4 slack;   // For each coordinate.
    float reach;  // How far from a pixel's centre it can lie and still touch that pixel.
};

// Covers the rounding of the host's vertex shader and of these tests.
const float rounding = 1.0 / 1048576.0;

float world_slack(WorldBox box) {
    return box.slack + rounding * (sum_of(abs(box.centre) + extent_of(box.axes)) + view.magnitude);
}

// Spelt out, since Mesa adds the terms of a matrix product in one order for OpenGL and in the other
// for Vulkan, and the two would disagree on a box that only just shows.
vec4 transformed(mat4 matrix, vec3 v, vec4 start) {
    return fma(matrix[0], v.xxxx, fma(matrix[1], v.yyyy, fma(matrix[2], v.zzzz, start)));
}

// Likewise: for OpenGL, Mesa multiplies by this in place of dividing, as GPUs do for both.
float one_over(float divisor) {
    precise float result = 1.0 / divisor;
    return result;
}

ScreenBox project(WorldBox box, Lens lens) {
    vec4 slack = world_slack(box) * lens.row_lengths + rounding * abs(lens.to_screen[3]);
    mat3x4 axes = mat3x4(transformed(lens.to_screen, box.axes[0], vec4(0.0)),
                         transformed(lens.to_screen, box.axes[1], vec4(0.0)),
                         transformed(lens.to_screen, box.axes[2], vec4(0.0)));
    return ScreenBox(transformed(lens.to_screen, box.centre, lens.to_screen[3]), axes,
                     slack, box.margin + view.sample_reach);
}

// Half the range of `dot(plane, point)` over the box, without and with its slack.
float bare_radius(ScreenBox box, vec4 plane) {
    return sum_of(abs(plane * box.axes));
}

float radius(ScreenBox box, vec4 plane) {
    return bare_radius(box, plane) + dot(abs(plane), box.slack);
}

bool is_behind(ScreenBox box, vec4 plane) {
    return dot(plane, box.centre) + radius(box, plane) < 0.0;
}

// The box that polygon offset may move its contents within.
ScreenBox with_depth_tolerance(ScreenBox box) {
    box.slack += view.depth_tolerance * view.lens.row_lengths;
    return box;
}

float least_w(ScreenBox box) {
    return box.centre.w - radius(box, vec4(0, 0, 0, 1));
}

// Where a box falls on the screen, and how near it comes.
struct Footprint {
    vec2 low;  // Not clipped to the viewport.
    vec2 high;
    float nearest;
    float centre_nearness;
};

const float unbounded = 1e9;
const Footprint everywhere = Footprint(vec2(-unbounded), vec2(unbounded), unbounded, -1.0);

// A driver may give any answer to a comparison with NaN, so nothing divides by less than this.
const float least_divisor = 1e-30;

Footprint footprint_of(ScreenBox box) {
    // A point's offset from the centre's image is a linear numerator over its own w.
    float w = least_w(box);
    if (w <= max(sum_of(abs(box.centre.xyz)) / unbounded, least_divisor)) return everywhere;
    vec3 centre = box.centre.xyz * one_over(box.centre.w);
    vec3 spread = box.slack.xyz + abs(centre) * box.slack.w;
    for (int i = 0; i < 3; ++i) spread += abs(box.axes[i].xyz - centre * box.axes[i].w);
    if (sum_of(spread) >= w * unbounded) return everywhere;
    spread *= one_over(w);
    return Footprint(centre.xy - spread.xy, centre.xy + spread.xy, max(centre.z + spread.z, 0.0), centre.z);
}

// The first and last pixel that the box can touch. The last is below the first if there is none.
ivec4 pixels_of(Footprint footprint, float reach, vec2 size) {
    return ivec4(clamp(ceil(footprint.low - reach - 0.5), vec2(0.0), size),
                 clamp(floor(footprint.high + reach - 0.5), vec2(-1.0), size - 1.0));
}

bool is_within_view(Footprint footprint, vec2 size) {
    return all(greaterThanEqual(vec4(footprint.low, size), vec4(0, 0, footprint.high)));
}

float area_of(Footprint footprint) {
    vec2 size = vec2(view.size);
    size = clamp(footprint.high, vec2(0.0), size) - clamp(footprint.low, vec2(0.0), size);
    return size.x * size.y;
}

// Roughly what filling it costs, if 32 pixels take as long as a triangle.
uint fill_weight(Footprint footprint) {
    return uint(area_of(footprint)) >> (5u + weight_shift);
}
