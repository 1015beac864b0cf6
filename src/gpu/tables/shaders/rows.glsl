// Reads each kind of row from the table `rows`, which the shader declares.

vec4 floats_at(uint row) {
    return uintBitsToFloat(rows[row]);
}

Batch load_batch(uint row) {
    uvec4 a = rows[row], b = rows[row + 1u];
    return Batch(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, floats_at(row + 2u), floats_at(row + 3u));
}

Draw load_draw(uint row) {
    uvec4 a = rows[row], b = rows[row + 1u];
    return Draw(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

Block load_block(uint row) {
    uvec4 a = rows[row], b = rows[row + 1u];
    return Block(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

Distances load_distances(uint row) {
    vec4 a = floats_at(row), b = floats_at(row + 1u);
    return Distances(a.xyz, a.w, b.xyz, b.w, floats_at(row + 2u), floats_at(row + 3u));
}

ClusterBounds load_cluster(uint row) {
    vec4 a = floats_at(row), b = floats_at(row + 1u);
    return ClusterBounds(a.xyz, a.w, b.xyz, b.w, floats_at(row + 2u).xyz, 0u);
}

Patch load_patch(uint row) {
    return Patch(floats_at(row).xyz, rows[row].w, floats_at(row + 1u).xyz, rows[row + 1u].w,
                 floats_at(row + 2u).xyz, rows[row + 2u].w, floats_at(row + 3u).xyz, rows[row + 3u].w,
                 floats_at(row + 4u).xyz, floats_at(row + 4u).w, floats_at(row + 5u).xyz, rows[row + 5u].w,
                 floats_at(row + 6u).xyz, floats_at(row + 6u).w);
}

LocalBox load_local_box(uint row) {
    return LocalBox(floats_at(row), floats_at(row + 1u), floats_at(row + 2u));
}

uint level_count(Batch batch) {
    return (batch.flags >> batch_levels_shift) & 0xFFu;
}

uint part_count(Batch batch) {
    return batch.last_cluster + level_count(batch);
}

uint level_of(Batch batch, uint part) {
    return max(part, batch.last_cluster) - batch.last_cluster;
}

// Where one part of an instance is marked and counted.
struct Key {
    uint key;
    uint draw;  // `no_place` if it is a draw by itself.
    uint first_block_row;
    uvec2 blocks;  // After that first one: its own, and the one where its draw begins.
};

Key key_of(Batch batch, uint place, uint part) {
    uint first = part * batch.capacity;
    uint shift = batch.flags >> batch_block_shift;
    return Key(batch.first_key + first + place,
               has(batch.flags, batch_separate) ? no_place : batch.first_draw + part,
               batch.first_block_row, uvec2(first + place, first) >> shift);
}

uvec2 blocks_of(Key key) {
    return rows[key.first_block_row].x + key.blocks;
}
