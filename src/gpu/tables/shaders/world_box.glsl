// A box in the world, and how one is read from its packed form.
#include "box_packing.h"

struct WorldBox {
    vec3 centre;  // Relative to some origin.
    mat3 axes;
    float slack;   // What it bounds may lie this far outside it.
    float margin;  // And may draw this many pixels beyond that.
};

float sum_of(vec3 v) {
    return v.x + v.y + v.z;
}

vec3 extent_of(mat3 axes) {
    return abs(axes[0]) + abs(axes[1]) + abs(axes[2]);
}

// The difference of two points that are each a float and its residue.
vec3 difference(vec3 point, vec3 residue, vec3 origin, vec3 origin_residue) {
    precise vec3 result = (point - origin) + (residue - origin_residue);
    return result;
}

vec2 unpack_units(uint pair) {
    return (vec2(pair & 0xFFFFu, pair >> 16u) - 32768.0) * (1.0 / 32767.0);
}

float unpack_margin(uint word) {
    return uintBitsToFloat(word & 0xFFFF0000u);
}

uint flags_of(PackedBox box) {
    return box.residue_z_flags >> 16u;
}

WorldBox unpack_box(PackedBox box, vec3 origin, vec3 origin_residue) {
    float scale = uintBitsToFloat((box.slot_exponent >> 24u) << 23u);
    vec3 residue = vec3(unpack_units(box.residue_xy), unpack_units(box.residue_z_flags).x) *
                   abs(box.centre) * float_rounding;
    vec2 a = unpack_units(box.axes.x), b = unpack_units(box.axes.y);
    vec2 c = unpack_units(box.axes.z), d = unpack_units(box.axes.w);
    mat3 axes = mat3(a, b.x, b.y, c, d, unpack_units(box.axis_margin).x) * scale;
    return WorldBox(difference(box.centre, residue, origin, origin_residue), axes,
                    scale * axis_rounding, unpack_margin(box.axis_margin));
}
