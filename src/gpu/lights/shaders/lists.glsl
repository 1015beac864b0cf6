// Writes the lists of one tile's clusters. The ids of the tile's lights are gathered in ascending
// order. A thread for each finds the slices that its light reaches there, and counts it in them.
// Once room is claimed, the same threads write the ids.
//
// The shader that includes this says which lights the tile has, by `tile_bits(vector)`, and can
// still reject one, by `may_reach_tile(shape)`.

const uint section_threads = 8u;
const uint member_words = width / 32u;
const uint window_lights = window_batches * width;

shared uint thread_counts[width];  // Of the tile's lights in each thread's run of vectors.
shared uint section_counts[width / section_threads];
shared uint window[window_lights];
shared uint cursors[max_slices];  // The length of a slice's list, and then its next word.
shared uint members[max_slices * member_words];  // For each slice, a bit for each thread.
shared uint tile_ids, tile_start;

// Of this thread's light in each batch of the window: the first, and above that the end.
uint batch_slices[window_batches];

// A thread's run of vectors, and the ranks of its lights among the tile's.
struct Run {
    uint first_vector;
    uint end_vector;
    uint first_rank;
    uint end_rank;
};

// Returns how many lights the tile has.
uint rank_lights(out Run run) {
    uint each = (pass.mask_vectors + width - 1u) / width;
    run.first_vector = THREAD * each;
    run.end_vector = min(run.first_vector + each, pass.mask_vectors);
    ivec4 counts = ivec4(0);
    for (uint vector = run.first_vector; vector < run.end_vector; ++vector) {
        counts += bitCount(tile_bits(vector));
    }
    uint own = uint(counts.x + counts.y + counts.z + counts.w);
    thread_counts[THREAD] = own;
    barrier();

    uint section = THREAD / section_threads, place = THREAD % section_threads;
    uint before = 0u, total = 0u;
    [[unroll]] for (uint i = 0u; i + 1u < section_threads; ++i) {
        uint count = thread_counts[section * section_threads + i];
        before += i < place ? count : 0u;
    }
    if (place + 1u == section_threads) section_counts[section] = before + own;
    barrier();

    [[unroll]] for (uint i = 0u; i < width / section_threads; ++i) {
        uint count = section_counts[i];
        total += count;
        before += i < section ? count : 0u;
    }
    run.first_rank = before;
    run.end_rank = before + own;
    return total;
}

void gather_window(Run run, uint first_rank) {
    uint end = min(run.end_rank, first_rank + window_lights);
    uint rank = run.end_rank > first_rank ? run.first_rank : end;
    for (uint vector = run.first_vector; rank < end; ++vector) {
        uvec4 bits = tile_bits(vector);
        [[unroll]] for (uint word = 0u; word < 4u; ++word) {
            for (uint left = bits[word]; left != 0u; left &= left - 1u) {
                uint place = rank++ - first_rank;
                uint id = vector * 128u + word * 32u + uint(findLSB(left));
                if (place < window_lights) window[place] = id;
            }
        }
    }
    barrier();
}

void find_slices(uint size, bool counts) {
    TileShape sides = tile_shape(view.space, tile);
    for (uint batch = 0u; batch * width < size; ++batch) {
        uint place = batch * width + THREAD;
        uvec2 slices = uvec2(0u);
        if (place < size) {
            LightShape shape = shape_of(lights[window[place]], view.space);
            slices = slices_in_tile(shape, sides, view.space.grid);
            if (!may_reach_tile(shape)) slices = uvec2(0u);
        }
        batch_slices[batch] = slices.x | slices.y << 16;
        for (uint slice = slices.x; counts && slice < slices.y; ++slice) {
            atomicAdd(cursors[slice], 1u);
        }
    }
    barrier();
}

uint first_list() {
    return sightline_list_of(view.space.grid, uvec3(tile, 0u));
}

void write_no_lists(bool overflowed) {
    for (uint word = THREAD; word < pass.slices * 2u; word += width) {
        store_word(first_list() + word, overflowed && word % 2u == 0u ? sightline_no_list : 0u);
    }
    if (THREAD == 0u && overflowed) atomicAdd(tallies[pass.tallies + light_tally_overflows], 1u);
}

// Returns whether the lists fit. If so, it says where each is, and points the cursors there.
bool claim_room() {
    uint own = 0u;
    for (uint slice = THREAD; slice < pass.slices; slice += width) own += cursors[slice];
    uint start = own == 0u ? 0u : atomicAdd(tile_ids, own);
    barrier();

    if (THREAD == 0u) {
        bool asks = tile_ids <= pass.max_tile_ids;
        uint first = atomicAdd(tallies[pass.tallies + light_tally_ids], asks ? tile_ids : 0u);
        bool fits = asks && first + tile_ids <= pass.id_capacity;
        tile_start = tile_ids == 0u ? 0u : fits ? pass.first_id + first : sightline_no_list;
    }
    barrier();

    bool fits = tile_start != sightline_no_list;
    start += tile_start;
    for (uint slice = THREAD; fits && slice < pass.slices; slice += width) {
        uint count = cursors[slice];
        store_word(first_list() + slice * 2u, start);
        store_word(first_list() + slice * 2u + 1u, count);
        cursors[slice] = start;
        start += count;
    }
    return fits;
}

// In each slice, a light's id goes after those of the threads before it.
void write_batch(uint id, uvec2 slices) {
    uint own_word = THREAD / 32u, own_bit = 1u << THREAD % 32u;
    for (uint slice = slices.x; slice < slices.y; ++slice) {
        atomicOr(members[slice * member_words + own_word], own_bit);
    }
    barrier();

    for (uint slice = slices.x; slice < slices.y; ++slice) {
        uint place = cursors[slice];
        [[unroll]] for (uint word = 0u; word < member_words; ++word) {
            uint earlier = word < own_word ? ~0u : word == own_word ? own_bit - 1u : 0u;
            place += uint(bitCount(members[slice * member_words + word] & earlier));
        }
        store_word(place, id);
    }
    barrier();

    for (uint slice = THREAD; slice < pass.slices; slice += width) {
        uint written = 0u;
        [[unroll]] for (uint word = 0u; word < member_words; ++word) {
            written += uint(bitCount(members[slice * member_words + word]));
            members[slice * member_words + word] = 0u;
        }
        cursors[slice] += written;
    }
    barrier();
}

void write_lists() {
    if (THREAD == 0u) tile_ids = 0u;
    for (uint slice = THREAD; slice < pass.slices; slice += width) cursors[slice] = 0u;
    for (uint word = THREAD; word < pass.slices * member_words; word += width) members[word] = 0u;
    Run run;
    uint total = rank_lights(run);
    bool fits = total <= pass.max_tile_lights;
    uint windows = (total + window_lights - 1u) / window_lights;

    // Only a tile with more lights than a window holds finds their slices again to write them.
    // Counting and writing share one loop, so that they round alike.
    for (uint turn = 0u; turn < 2u * windows && fits; ++turn) {
        bool writes = turn >= windows;
        uint first = (writes ? turn - windows : turn) * window_lights;
        uint size = min(total - first, window_lights);
        if (!writes || windows > 1u) {
            gather_window(run, first);
            find_slices(size, !writes);
        }
        if (turn + 1u == windows) fits = claim_room();
        for (uint batch = 0u; writes && batch * width < size; ++batch) {
            uint slices = batch_slices[batch];
            write_batch(window[batch * width + THREAD], uvec2(slices & 0xFFFFu, slices >> 16));
        }
    }
    if (total == 0u || !fits) write_no_lists(!fits);
}
