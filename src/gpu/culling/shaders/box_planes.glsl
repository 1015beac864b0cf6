// Planes in screen space that bound a box: six along its outline, and three on its near faces.
// Every point (x, y, nearness, 1) of the box is on their positive side. They are found without an
// inverse and then checked against the box, so a flat box or one around the eye is safe.

const uint plane_count = 9u;
const vec4 no_plane = vec4(0, 0, 0, 1);

// Moves the screen's origin to a pixel near the box, which keeps products from cancelling.
ScreenBox centred_on(ScreenBox box, vec2 pixel) {
    // Any multiple is the same box. This one, which is exact, keeps products of three finite.
    vec4 size = abs(box.centre) + abs(box.axes[0]) + abs(box.axes[1]) + abs(box.axes[2]) + box.slack;
    uint exponent = floatBitsToUint(max(largest_component(size.xyz), size.w)) >> 23u;
    float scale = uintBitsToFloat((264u - clamp(exponent, 32u, 254u)) << 23u);
    vec4 shift = vec4(pixel, 0.0, 0.0);
    box.centre = (box.centre - shift * box.centre.w) * scale;
    // By columns: NVIDIA's OpenGL driver loses pixels if the matrix is scaled whole.
    for (int i = 0; i < 3; ++i) box.axes[i] = (box.axes[i] - shift * box.axes[i].w) * scale;
    box.slack = (box.slack + shift * box.slack.w) * scale;
    return box;
}

// The plane through a point and along two directions.
vec4 plane_through(vec4 point, vec4 a, vec4 b) {
    return vec4(dot(point.yzw, cross(a.yzw, b.yzw)), -dot(point.xzw, cross(a.xzw, b.xzw)),
                dot(point.xyw, cross(a.xyw, b.xyw)), -dot(point.xyz, cross(a.xyz, b.xyz)));
}

vec4 bounding_plane(ScreenBox box, int index) {
    int axis = index % 3;
    bool face = index >= 6;
    vec4 own = axis == 0 ? box.axes[0] : axis == 1 ? box.axes[1] : box.axes[2];
    vec4 next = axis == 0 ? box.axes[1] : axis == 1 ? box.axes[2] : box.axes[0];
    vec4 last = axis == 0 ? box.axes[2] : axis == 1 ? box.axes[0] : box.axes[1];

    // A face runs along two axes. An outline's plane runs along one, and along a line of sight.
    vec4 a = face ? next : own;
    vec4 b = face ? last : vec4(0, 0, 1, 0);
    vec4 u = face ? own : next;
    vec4 v = face ? vec4(0) : last;

    // The box comes nearest to lying on one side of the plane through the right corner.
    vec4 best_corner = box.centre, best_plane = vec4(0);
    float best_score = -1e38, best_side = 0.0;
    [[dont_unroll]] for (int i = 0; i < 4; ++i) {
        vec4 corner = box.centre + ((i & 1) != 0 ? u : -u) + ((i & 2) != 0 ? v : -v);
        vec4 plane = plane_through(corner, a, b);
        float side = (face ? plane.z > 0.0 : index >= 3) ? -1.0 : 1.0;
        plane *= side;
        float size = sum_of(abs(plane.xyz));
        float score = (dot(plane, box.centre) - bare_radius(box, plane)) * one_over(max(size, least_divisor));
        if (size > least_divisor && score > best_score) {
            best_corner = corner;
            best_plane = plane;
            best_score = score;
            best_side = side;
        }
    }

    vec4 plane = best_side * plane_through(best_corner - sign(best_plane) * box.slack * 1.25, a, b);
    // A flat box that is seen edge-on has no such plane.
    float size = sum_of(abs(plane.xyz));
    bool exists = size > max(abs(plane.w) * 1e-20, least_divisor);
    plane *= one_over(exists ? size : 1.0);
    float lowest = dot(plane, box.centre) - radius(box, plane);
    float w = least_w(box);
    if (lowest < 0.0 && w > least_divisor) {
        plane.w -= lowest * one_over(w);
        lowest = 0.0;
    }
    bool usable = exists && lowest >= 0.0 && plane.z <= 0.0 && abs(plane.w) < 1e30;
    return usable ? plane : no_plane;
}
