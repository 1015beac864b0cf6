// Builds one tile of a shadow view's map of receivers: for each cell, the least nearness to the light
// of anything that the readers can see. A caster behind that shades nothing (Bittner, Mattausch,
// Silvennoinen and Wimmer, "Shadow Caster Culling for Efficient Shadow Mapping", 2011). Each thread
// walks its cell's column toward the light, so no two write to one place.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "../../shaders/common.glsl"
#include "frame.glsl"

TABLE(bind_pyramid, READ_WRITE, float, pyramid);

#include "../../shaders/pyramid.glsl"
#include "../../tables/shaders/world_box.glsl"
#include "screen_box.glsl"
#include "view_volume.glsl"
#include "rectangle_test.glsl"
#include "store_tile.glsl"

bool reader_hides(uint reader, ColumnPiece piece) {
    vec3 shift = difference(view.origin, view.origin_residue, views[reader].constants.origin, views[reader].constants.origin_residue);
    float slack = piece.slack + views[reader].constants.depth_tolerance + rounding * (sum_of(abs(shift)) + views[reader].constants.magnitude);
    ScreenBox box = project(WorldBox(piece.centre + shift, piece.half_axes, slack, reader_margin_pixels), views[reader].constants.lens);
    return is_outside_frustum(box, views[reader].constants.size, views[reader].constants.far_slack, views[reader].constants.flags) ||
           test_rectangle(footprint_of(box), box.reach, 4, views[reader].constants.size, views[reader].constants.first_cell) == hidden;
}

ColumnPiece piece_between(ShadowColumn column, float from, float to) {
    column.cleared = from;
    column.last = to;
    column.step = endless_shadow;
    return next_piece(column);
}

// The length along the column past which this reader sees nothing. It goes on in a longer piece
// after a hidden one, or tries a shorter one until that is a stub.
float end_of_sight(uint reader, ShadowColumn column, float start) {
    float end = column.last;
    float step = (end - max(start, min(0.0, end - 1.0))) * 0.25;
    for (int test = 0; test < most_column_tests && end > start; ++test) {
        float from = max(end - step, start);
        if (reader_hides(reader, piece_between(column, from, end))) {
            end = from;
            step *= 2.0;
        } else if (end - from > 3.0 * dot(max(column.half_width, column.half_height) + column.room, vec2(1.0, end))) {
            step = (end - from) * 0.25;
        } else {
            break;
        }
    }
    return end;
}

float cell_nearness(ivec2 cell) {
    vec2 half_size = 2.0 * vec2(view.size) / vec2(view.receiver_size);
    vec2 pixel = vec2(cell * 2 + 1) * half_size;
    WorldBox section = WorldBox(casters.corner + casters.x_step * pixel.x + casters.y_step * pixel.y,
                                mat3(casters.x_step * half_size.x, casters.y_step * half_size.y, vec3(0.0)),
                                rounding * sum_of(abs(casters.corner)), 0.0);
    ShadowColumn column = column_of(casters.light, section.centre, section.axes, world_slack(section), 0.0);
    for (uint i = 0u; i < casters.plane_count; ++i) column = ended_at(column, view_planes[i].plane);
    if (column.step == 0.0 || column.last >= endless_shadow) return 0.0;

    float end = -casters.lead;
    for (uint i = 0u; i < casters.reader_count; ++i) end = max(end, end_of_sight((casters.readers >> (i * 8u)) & 0xFFu, column, end));
    ColumnPiece face = piece_between(column, end, end);
    Footprint footprint = footprint_of(project(WorldBox(face.centre, face.half_axes, 0.0, 0.0), view.lens));
    return footprint.nearest == unbounded ? 0.0 : 2.0 * footprint.centre_nearness - footprint.nearest;
}

void main() {
    find_list();
    if (find_tile(view.receiver_size, view.first_receiver_cell)) store_tile();
}
