// The buffers of a pass that builds a grid, and where a light lies in the view.

TABLE(bind_light_rows, readonly, LightRow, lights);
TABLE(bind_light_tallies, READ_WRITE, uint, tallies);

layout(std430, binding = bind_light_grid) restrict buffer light_grid_buffer {
    SightlineLightGrid words_header;
    uint words[];
};

layout(std430, binding = bind_light_view) restrict readonly buffer light_view_buffer {
    LightView view;
    uint global_ids[];
};

uvec4 load_mask(uint mask, uint vector) {
    uint at = (mask * pass.mask_vectors + vector) * 4u;
    return uvec4(words[at], words[at + 1u], words[at + 2u], words[at + 3u]);
}

void store_mask(uint mask, uint vector, uvec4 bits) {
    uint at = (mask * pass.mask_vectors + vector) * 4u;
    words[at] = bits.x;
    words[at + 1u] = bits.y;
    words[at + 2u] = bits.z;
    words[at + 3u] = bits.w;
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
