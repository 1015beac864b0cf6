// Writes all levels of one tile of a pyramid, from `cell_nearness(cell)`, which gives level 0.

shared vec4 finest[16][4];  // Rows of level 0.
shared vec4 middle[4];      // Rows of level 2.

// Of this workgroup's tile.
ivec2 tile;
uvec2 pyramid_size;
uint first_cell;

// Returns false for a workgroup that has no tile.
bool find_tile(uvec2 size, uint first) {
    pyramid_size = size;
    first_cell = first;
    uvec2 tiles = tiles_of(size);
    uint index = workgroup_index();
    if (index >= tiles.x * tiles.y) return false;
    tile = ivec2(index % tiles.x, index / tiles.x);
    return true;
}

void store(int level, ivec2 cell, float nearness) {
    PyramidLevel cells = pyramid_level(first_cell, pyramid_size, level);
    pyramid[cell_index(cells, (tile << (top_level - level)) + cell)] = nearness;
}

float least_of(vec4 v) {
    return min(min(v.x, v.y), min(v.z, v.w));
}

// Stores a cell and the four below it, given the least values of the columns in its two halves.
float store_quarters(int level, ivec2 cell, vec4 upper, vec4 lower) {
    vec4 quarters = min(vec4(upper.xz, lower.xz), vec4(upper.yw, lower.yw));
    [[unroll]] for (int i = 0; i < 4; ++i) store(level - 1, cell * 2 + ivec2(i & 1, i >> 1), quarters[i]);
    store(level, cell, least_of(quarters));
    return least_of(quarters);
}

float cell_nearness(ivec2 cell);

void store_tile() {
    int thread = int(gl_LocalInvocationIndex);
    for (int first = 0; first < 256; first += int(width)) {
        ivec2 cell = ivec2(thread & 15, (first + thread) >> 4);
        float nearness = cell_nearness(tile * 16 + cell);
        store(0, cell, nearness);
        finest[cell.y][cell.x >> 2][cell.x & 3] = nearness;
    }
    barrier();

    if (thread < 16) {
        ivec2 cell = ivec2(thread & 3, thread >> 2);
        vec4 upper = min(finest[cell.y * 4][cell.x], finest[cell.y * 4 + 1][cell.x]);
        vec4 lower = min(finest[cell.y * 4 + 2][cell.x], finest[cell.y * 4 + 3][cell.x]);
        middle[cell.y][cell.x] = store_quarters(2, cell, upper, lower);
    }
    barrier();

    if (thread == 0) store_quarters(4, ivec2(0), min(middle[0], middle[1]), min(middle[2], middle[3]));
}
