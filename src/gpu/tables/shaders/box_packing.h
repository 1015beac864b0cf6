// Packs an instance's box, on the host or in a shader. This file is both C++ and GLSL.
#ifndef SIGHTLINE_GPU_BOX_PACKING_H
#define SIGHTLINE_GPU_BOX_PACKING_H

#include "scene_layout.h"

#ifdef __cplusplus
namespace sightline::gpu {
using glm::max, glm::min, std::abs;
#endif

// A box with a coordinate past this could overflow in a shader, so it is always drawn.
const float largest_coordinate = 1e18f;

// Of an instance, so that it can be divided by.
const float least_scale = 1e-30f;

// Nine components, each rounded to 16 bits of the scale, move a corner by less than this share.
const float axis_rounding = 1.0f / 8192.0f;

// The most that rounding to a float takes from a number, as a share of it.
const float float_rounding = 1.0f / 16777216.0f;

SHARED_FUNCTION float largest_component(vec3 v) {
    return max(abs(v.x), max(abs(v.y), abs(v.z)));
}

// -1..1, give or take a rounding, in 16 bits.
SHARED_FUNCTION uint pack_unit(float value) {
    return uint(min(max(int(value * 32767.0f + 32768.5f), 1), 65535));
}

SHARED_FUNCTION uint pack_units(float low, float high) {
    return pack_unit(low) | (pack_unit(high) << 16u);
}

SHARED_FUNCTION uint pack_residue(float value, float residue) {
    return pack_unit(residue / max(abs(value) * float_rounding, 1e-30f));
}

// The upper half of a float, rounded up.
SHARED_FUNCTION uint pack_margin(float pixels) {
    return (floatBitsToUint(pixels) + 0xFFFFu) & 0xFFFF0000u;
}

// Fills in the geometry of `box`, and keeps its slot, margin, flags and layers. The centre is
// `centre + residue`, and `slack` is room that the box must leave around itself.
SHARED_FUNCTION PackedBox pack_box(PackedBox box, vec3 centre, vec3 residue, vec3 x, vec3 y, vec3 z,
                                   float slack) {
    float residue_error = largest_component(centre) * float_rounding * axis_rounding;
    float size = max(largest_component(x), max(largest_component(y), largest_component(z)));
    size = max(max(size, 1e-30f), (slack + residue_error) * (4.0f / axis_rounding));
    uint exponent = (floatBitsToUint(size) + 0x7FFFFFu) >> 23u;
    float inverse_scale = uintBitsToFloat((254u - exponent) << 23u);
    x *= inverse_scale;
    y *= inverse_scale;
    z *= inverse_scale;

    box.centre = centre;
    box.slot_exponent = (box.slot_exponent & 0xFFFFFFu) | (exponent << 24u);
    box.axes = uvec4(pack_units(x.x, x.y), pack_units(x.z, y.x), pack_units(y.y, y.z),
                     pack_units(z.x, z.y));
    box.axis_margin = (box.axis_margin & 0xFFFF0000u) | pack_unit(z.z);
    box.residue_xy = pack_residue(centre.x, residue.x) | (pack_residue(centre.y, residue.y) << 16u);
    box.residue_z_flags = (box.residue_z_flags & 0xFFFF0000u) | pack_residue(centre.z, residue.z);
    return box;
}

#ifdef __cplusplus
}  // namespace sightline::gpu
#endif

#endif
