// The pyramid holds the least nearness of cells of 4, 8, 16, 32 and 64 pixels, as levels 0 to 4.
// Each level covers whole tiles, so no size drops a row or a column.

const int top_level = 4;

struct PyramidLevel {
    uint first;
    uint pitch;
};

uvec2 tiles_of(uvec2 size) {
    return (size + tile_pixels - 1u) / tile_pixels;
}

PyramidLevel pyramid_level(uint first_cell, uvec2 size, int level) {
    uvec2 tiles = tiles_of(size);
    uint cells_below = (1024u - (1024u >> (2 * level))) / 3u;
    return PyramidLevel(first_cell + tiles.x * tiles.y * cells_below, tiles.x << (top_level - level));
}

uint cell_index(PyramidLevel level, ivec2 cell) {
    return level.first + uint(cell.y) * level.pitch + uint(cell.x);
}
