// The buffers of a pass that builds a grid, and where a light lies in the view.

TABLE(bind_light_rows, readonly, LightRow, lights);
TABLE(bind_light_tallies, READ_WRITE, uint, tallies);

// As vectors, since NVIDIA's driver does not merge the loads and stores of a mask's words.
layout(std430, binding = bind_light_grid) restrict buffer light_grid_buffer {
    SightlineLightGrid grid_header;
    uvec4 grid_vectors[];
};

layout(std430, binding = bind_light_view) restrict readonly buffer light_view_buffer {
    LightView view;
    uint global_ids[];
};

uvec4 load_mask(uint mask, uint vector) {
    return grid_vectors[mask * pass.mask_vectors + vector];
}

void store_mask(uint mask, uint vector, uvec4 bits) {
    grid_vectors[mask * pass.mask_vectors + vector] = bits;
}

void store_word(uint index, uint word) {
    grid_vectors[index / 4u][index % 4u] = word;
}

bool is_outside_view(LightShape shape) {
    bool outside = false;
    // A ball's bounds on the screen say as much as the four sides do.
    for (uint i = is_spot(shape) ? 0u : 4u; i < view.plane_count; i += 2u) {
        bool first = is_behind(shape, view.planes[i]), second = is_behind(shape, view.planes[i + 1u]);
        outside = outside || first || second;
    }
    return outside;
}
