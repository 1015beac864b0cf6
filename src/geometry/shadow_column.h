// Follows a caster's shadow away from the light, in boxes that a reader can test against its depth.
// This file is both C++ and GLSL.
#ifndef SIGHTLINE_GEOMETRY_SHADOW_COLUMN_H
#define SIGHTLINE_GEOMETRY_SHADOW_COLUMN_H

#ifdef __cplusplus
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#define COLUMN_FUNCTION inline
namespace sightline::columns {
using glm::abs, glm::max, glm::min, glm::mat3, glm::vec2, glm::vec3, glm::vec4;
#else
#define COLUMN_FUNCTION
#endif

// The coarsest map has 16 bits, in which a caster just behind a receiver can round to before it.
const float map_nearness_step = 1.0f / 65535.0f;

const float endless_shadow = 1e18f;

// A reader may look up points between its pixels' centres, as in a pass at another resolution.
const float reader_margin_pixels = 1.0f;

// A shadow that these leave undecided is kept.
const int most_column_tests = 16;

// A shadow map, relative to its origin. See ViewSetup and CasterVolume.
struct ColumnLight {
    vec4 eye;
    vec4 nearness_row;
    vec4 w_row;
    float range;  // From the eye.
    float depth_tolerance;
    vec2 room;  // Around a shadow, for the host's lookups: x + y * w.
};

// A prism or a pyramid around the shadow. Lengths are along its axis, from the caster's centre, and
// each `vec2` gives a width as x + y * length.
struct ShadowColumn {
    vec3 centre;
    mat3 axes;  // Unit vectors: two across, then the axis.
    vec2 half_width;
    vec2 half_height;
    vec2 room;
    float cleared;  // No reader sees the part before this.
    float last;
    float step;  // The length to test next. 0 once the shadow must be taken to show.
};

struct ColumnPiece {
    vec3 centre;
    mat3 half_axes;
    float slack;
};

COLUMN_FUNCTION float reach_along(vec3 direction, mat3 half_axes) {
    return dot(abs(direction * half_axes), vec3(1.0f));
}

// `margin_span` is how far beyond its box the caster draws, where w is 1.
COLUMN_FUNCTION ShadowColumn column_of(ColumnLight light, vec3 centre, mat3 half_axes, float slack,
                                       float margin_span) {
    ShadowColumn column;
    vec3 away = centre * light.eye.w - vec3(light.eye);
    float distance_away = length(away);
    vec3 axis = away / max(distance_away, 1e-20f);
    vec3 right =
        normalize(abs(axis.y) < 0.9f ? vec3(axis.z, 0.0f, -axis.x) : vec3(0.0f, axis.z, -axis.y));
    column.centre = centre;
    column.axes = mat3(right, cross(axis, right), axis);

    float depth = reach_along(axis, half_axes) + slack;
    bool parallel = light.eye.w == 0.0f;
    vec2 spread =
        parallel ? vec2(1.0f, 0.0f)
                 : vec2(distance_away, 1.0f) / max(distance_away - depth, 1e-9f * depth + 1e-20f);
    column.half_width = spread * (reach_along(column.axes[0], half_axes) + slack);
    column.half_height = spread * (reach_along(column.axes[1], half_axes) + slack);

    float w = dot(light.w_row, vec4(centre, 1.0f));
    vec3 w_steps = vec3(light.w_row) * column.axes;
    vec2 most_w = vec2(w, w_steps.z) + column.half_width * abs(w_steps.x) +
                  column.half_height * abs(w_steps.y);
    column.room = vec2(light.room.x, 0.0f) + most_w * (light.room.y + margin_span);

    float nearness = dot(light.nearness_row, vec4(centre, 1.0f)) / w;
    float nearness_slope = abs(dot(vec3(light.nearness_row), axis) - nearness * w_steps.z) / w;
    column.cleared = -depth - light.depth_tolerance - map_nearness_step / nearness_slope;
    if (!parallel) column.cleared = max(column.cleared, -distance_away);
    float to_range =
        (light.range - distance_away + column.room.x) / max(1.0f - column.room.y, 0.5f);
    column.last = parallel ? endless_shadow : min(to_range, endless_shadow);
    bool bounded = column.room.y < 0.5f && w > 0.0f && w_steps.z >= 0.0f &&
                   (parallel || distance_away > 1.25f * depth);
    column.step = bounded ? endless_shadow : 0.0f;
    return column;
}

// Ends the column where all of it has left a plane of the caster volume for good.
COLUMN_FUNCTION ShadowColumn ended_at(ShadowColumn column, vec4 plane) {
    vec3 steps = vec3(plane) * column.axes;
    vec2 height = vec2(dot(plane, vec4(column.centre, 1.0f)), steps.z) + column.room +
                  column.half_width * abs(steps.x) + column.half_height * abs(steps.y);
    // The bound keeps the slope's rounding from cutting the column short.
    if (height.y < -1e-3f)
        column.last = min(column.last, (height.x + 1e-3f * abs(height.x)) / -height.y);
    return column;
}

COLUMN_FUNCTION bool is_cleared(ShadowColumn column) {
    return column.step > 0.0f && column.cleared >= column.last;
}

COLUMN_FUNCTION bool is_undecided(ShadowColumn column) {
    return column.step > 0.0f && column.cleared < column.last && column.last < endless_shadow;
}

COLUMN_FUNCTION float end_of_piece(ShadowColumn column) {
    return min(column.cleared + column.step, column.last);
}

COLUMN_FUNCTION ColumnPiece next_piece(ShadowColumn column) {
    vec2 end = vec2(1.0f, end_of_piece(column));
    float half_length = (end.y - column.cleared) * 0.5f;
    ColumnPiece piece;
    piece.centre = column.centre + column.axes[2] * (column.cleared + half_length);
    piece.half_axes =
        mat3(column.axes[0] * dot(column.half_width, end),
             column.axes[1] * dot(column.half_height, end), column.axes[2] * half_length);
    piece.slack =
        dot(column.room, end) + 1e-6f * (length(column.centre) + abs(column.cleared) + abs(end.y));
    return piece;
}

// Goes on in a longer piece after a hidden one, or tries a shorter one until it is a stub.
COLUMN_FUNCTION ShadowColumn after_test(ShadowColumn column, bool piece_is_hidden) {
    float end = end_of_piece(column);
    float tested = end - column.cleared;
    float width = dot(max(column.half_width, column.half_height) + column.room, vec2(1.0f, end));
    if (piece_is_hidden) column.cleared = end;
    column.step = piece_is_hidden ? tested * 2.0f : tested > 3.0f * width ? tested * 0.25f : 0.0f;
    return column;
}

#ifdef __cplusplus
}  // namespace sightline::columns
#endif

#endif
