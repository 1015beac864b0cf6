// The test of a caster's shadow against the pyramids of the views that read its map.

bool reader_hides(uint index, ColumnPiece piece) {
    ViewConstants reader = views[index].constants;
    vec3 shift = difference(view.origin, view.origin_residue, reader.origin, reader.origin_residue);
    float slack = piece.slack + reader.depth_tolerance + rounding * (sum_of(abs(shift)) + reader.magnitude);
    ScreenBox box = project(WorldBox(piece.centre + shift, piece.half_axes, slack, reader_margin_pixels), reader.lens);
    return is_outside_frustum(box, reader.size, reader.far_slack, reader.flags) ||
           test_rectangle(footprint_of(box), box.reach, 4, reader.size, reader.first_cell) == hidden;
}

bool is_shadow_hidden(WorldBox world) {
    ShadowColumn whole_column = column_of(casters.light, world.centre, world.axes, world_slack(world),
                                          world.margin * casters.pixel_span);
    for (uint i = 0u; i < casters.plane_count; ++i) whole_column = ended_at(whole_column, view_planes[i].plane);
    for (uint i = 0u; i < casters.reader_count; ++i) {
        ShadowColumn column = whole_column;
        for (int test = 0; test < most_column_tests && is_undecided(column); ++test) {
            column = after_test(column, reader_hides((casters.readers >> (i * 8u)) & 0xFFu, next_piece(column)));
        }
        if (!is_cleared(column)) return false;
    }
    return true;
}
