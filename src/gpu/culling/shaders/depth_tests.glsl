// The cheap tests of a box against whatever depths its view has in this phase.

// Whether the box lies behind all that the readers of a shadow map can see.
bool is_behind_receivers(Footprint footprint, float reach) {
    vec2 scale = vec2(view.receiver_size) / vec2(view.size);
    footprint.low = (footprint.low - reach) * scale;
    footprint.high = (footprint.high + reach) * scale;
    if (footprint.nearest != unbounded) footprint.nearest += map_nearness_step;
    return test_rectangle(footprint, 0.5625, 4, view.receiver_size, view.first_receiver_cell) == hidden;
}

// Last frame's depth says nothing about what lay outside last frame's view.
bool was_hidden(WorldBox world, float reach, int max_windows) {
    Footprint before = footprint_of(with_depth_tolerance(project(world, view.last_lens)));
    return is_within_view(before, vec2(view.size)) &&
           test_rectangle(before, reach + 0.5, max_windows, view.size, view.first_cell) == hidden;
}

uint test_depth(WorldBox world, Footprint footprint, float reach, int max_windows) {
    if (!late_phase) {
        bool reprojects = has(variant, with_reprojection) && has(view.flags, view_reprojects);
        return reprojects && was_hidden(world, reach, max_windows) ? hidden : shown;
    }
    if (has(variant, with_receivers)) {
        if (has(view.flags, view_has_receivers) && is_behind_receivers(footprint, reach)) return hidden;
        if (!has(view.flags, view_has_pyramid)) return shown;
    }
    return test_rectangle(footprint, reach, max_windows, view.size, view.first_cell);
}
