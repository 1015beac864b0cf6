// The buffers of a pass that builds a grid, and where a light lies in the view.

#define GRID_BUFFER(binding_index, Type, name)                     \
    layout(std430, binding = binding_index) buffer name##_buffer { \
        SightlineLightGrid name##_header;                          \
        Type name[];                                               \
    }

TABLE(bind_light_rows, readonly, LightRow, lights);
TABLE(bind_light_tallies, READ_WRITE, uint, tallies);
GRID_BUFFER(bind_light_grid, uint, words);
GRID_BUFFER(bind_light_masks, uvec4, masks);

layout(std430, binding = bind_light_view) restrict readonly buffer light_view_buffer {
    LightView view;
    uint global_ids[];
};

bool is_outside_view(LightShape shape) {
    bool outside = false;
    // A ball's bounds on the screen say as much as the four sides do.
    for (uint i = is_spot(shape) ? 0u : 4u; i < view.plane_count; i += 2u) {
        bool first = is_behind(shape, view.planes[i]), second = is_behind(shape, view.planes[i + 1u]);
        outside = outside || first || second;
    }
    return outside;
}
