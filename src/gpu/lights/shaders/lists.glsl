// Writes the lists of one tile's clusters. The tile's lights are taken in batches, a thread for
// each, which finds all the slices that its light reaches there. The batches are counted, room is
// claimed, and then they are written, in ascending order.
//
// The shader that includes this says which lights the tile has, by `tile_bits(vector)`, and can
// still reject one, by `may_reach_tile(shape)`. With `has_few_vectors`, every thread reads them all.
#include "../../shaders/bit_ranks.glsl"

shared uint counts[light_workgroup];  // Of the tile's lights in each thread's run of vectors.
shared uint sixteen_counts[light_workgroup / 16u];
shared uint first_ranks[light_workgroup];
shared uint batch_slices[light_workgroup];  // How many, and above that the first.
shared uint members[light_workgroup * 4u];  // A vector for each slice, with a bit for each thread.
shared uint cursors[light_workgroup];       // Where in the tile's ids a slice's next one goes.
shared uint tile_ids, tile_start;

uint vectors_per_thread() {
    return (pass.mask_vectors + light_workgroup - 1u) / light_workgroup;
}

// Fills `first_ranks`, and returns how many lights the tile has.
uint rank_lights() {
    uint first = has_few_vectors ? 0u : THREAD * vectors_per_thread();
    uint end = has_few_vectors ? pass.mask_vectors : min(first + vectors_per_thread(), pass.mask_vectors);
    uint own = 0u;
    for (uint vector = first; vector < end; ++vector) own += count_of(tile_bits(vector));
    if (has_few_vectors) return own;
    counts[THREAD] = own;
    barrier();
    uint before = 0u, total = 0u;
    [[unroll]] for (uint i = 0u; i < 15u; ++i) {
        uint count = counts[(THREAD & ~15u) + i];
        before += i < THREAD % 16u ? count : 0u;
    }
    if (THREAD % 16u == 15u) sixteen_counts[THREAD / 16u] = before + own;
    barrier();
    [[unroll]] for (uint i = 0u; i < light_workgroup / 16u; ++i) {
        total += sixteen_counts[i];
        before += i < THREAD / 16u ? sixteen_counts[i] : 0u;
    }
    first_ranks[THREAD] = before;
    barrier();
    return total;
}

uint light_with_rank(uint rank) {
    uint owner = 0u;
    if (!has_few_vectors) {
        for (int bit = findMSB(min(pass.mask_vectors, light_workgroup) - 1u); bit >= 0; --bit) {
            if (first_ranks[owner + (1u << bit)] <= rank) owner += 1u << bit;
        }
        rank -= first_ranks[owner];
    }
    uint vector = owner * vectors_per_thread();
    uvec4 bits = tile_bits(vector);
    while (count_of(bits) <= rank) {
        rank -= count_of(bits);
        bits = tile_bits(++vector);
    }
    return vector * 128u + bit_with_rank(bits, rank);
}

uvec4 members_of(uint slice) {
    return uvec4(members[slice * 4u], members[slice * 4u + 1u], members[slice * 4u + 2u],
                 members[slice * 4u + 3u]);
}

void find_members(uint batch_size) {
    for (uint i = THREAD; i < (batch_size + 31u) / 32u * pass.slices; i += light_workgroup) {
        uint word = uint(i >= pass.slices) + uint(i >= 2u * pass.slices) + uint(i >= 3u * pass.slices);
        uint slice = i - word * pass.slices;
        uint bits = 0u;
        for (uint first = word * 32u; first < min(word * 32u + 32u, batch_size); first += 8u) {
            uint eight = 0u;
            [[unroll]] for (uint bit = 0u; bit < 8u; ++bit) {
                uint slices = batch_slices[first + bit];
                eight |= slice - (slices >> 16) < (slices & 0xFFFFu) ? 1u << bit : 0u;
            }
            bits |= eight << first % 32u;
        }
        members[slice * 4u + word] = bits;
    }
}

// Of this thread's slice.
void write_cluster(uint start, uint count) {
    if (THREAD >= pass.slices) return;
    uint list = sightline_list_of(view.space.grid, uvec3(tile, THREAD));
    words[list] = start;
    words[list + 1u] = count;
    if (THREAD == 0u && start == sightline_no_list) {
        atomicAdd(tallies[pass.tallies + light_tally_overflows], 1u);
    }
}

// Takes the length of this thread's slice's list, and returns its place among the tile's ids.
uint claim_room(uint listed) {
    uint place = listed == 0u ? 0u : atomicAdd(tile_ids, listed);
    cursors[THREAD] = place;
    barrier();
    if (THREAD == 0u) {
        bool asks = tile_ids <= pass.max_tile_ids;
        uint start = atomicAdd(tallies[pass.tallies + light_tally_ids], asks ? tile_ids : 0u);
        bool fits = asks && start + tile_ids <= pass.id_capacity;
        tile_start = tile_ids == 0u ? 0u : fits ? pass.first_id + start : sightline_no_list;
    }
    barrier();
    write_cluster(tile_start == sightline_no_list ? tile_start : tile_start + place, listed);
    return place;
}

void write_lists() {
    if (THREAD == 0u) tile_ids = 0u;
    uint total = rank_lights();
    uint batches = total > pass.max_tile_lights ? 0u : (total + light_workgroup - 1u) / light_workgroup;
    if (batches == 0u) write_cluster(total == 0u ? 0u : sightline_no_list, 0u);

    uint id = 0u, cursor = 0u;
    uvec2 slices = uvec2(0u);
    bool fits = true;
    // Counting and writing share one loop, so that they round alike.
    for (uint turn = 0u; turn < 2u * batches && fits; ++turn) {
        bool writes = turn >= batches;
        if (!writes || batches > 1u) {
            uint first = (writes ? turn - batches : turn) * light_workgroup;
            uint size = min(total - first, light_workgroup);
            slices = uvec2(0u);
            if (THREAD < size) {
                id = light_with_rank(first + THREAD);
                LightShape shape = shape_of(lights[id], view.space);
                slices = slices_in_tile(shape, tile_shape(view.space, tile), view.space.grid);
                if (!may_reach_tile(shape)) slices = uvec2(0u);
            }
            batch_slices[THREAD] = slices.x << 16 | (slices.y - slices.x);
            barrier();
            find_members(size);
            cursors[THREAD] = cursor;
            barrier();
            if (THREAD < pass.slices) cursor += count_of(members_of(THREAD) & bits_below(size));
        }
        if (turn + 1u == batches) {
            cursor = claim_room(cursor);
            fits = tile_start != sightline_no_list;
        }
        for (uint slice = slices.x; writes && slice < slices.y; ++slice) {
            words[tile_start + cursors[slice] + count_of(members_of(slice) & bits_below(THREAD))] = id;
        }
    }
}
