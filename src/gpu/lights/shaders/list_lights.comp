// Writes the lists of one tile's clusters. The lights in both its column's and its row's mask are
// taken a window at a time, and each is tested against the tile once for all of its slices. The
// windows are counted, room is claimed, and then they are written, in ascending order.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "light_pass.glsl"

TABLE(bind_light_rows, readonly, LightRow, lights);
TABLE(bind_light_tallies, READ_WRITE, uint, tallies);
GRID_BUFFER(bind_light_grid, writeonly, uint, words);
GRID_BUFFER(bind_light_masks, readonly, uvec4, masks);

const uint window_words = light_window / 32u;

shared LightSpace space;
shared uint addends[light_workgroup];
shared uint sixteens[light_workgroup / 16u];
shared uint window_ids[light_window];
shared uint window_slices[light_window];  // The first, and above it how many.
// For 32 of the window's lights and a slice: which are in it, and how many of its list come before.
shared uint members[window_words * light_workgroup];
shared uint listed_before[window_words * light_workgroup];
shared uint list_starts[light_workgroup];
shared uint tile_start;

#define THREAD gl_LocalInvocationIndex

uvec2 tile;

// The sum over the threads before this one, and over all.
uvec2 running_sum(uint value) {
    addends[THREAD] = value;
    barrier();
    uvec2 sums = uvec2(0u);
    [[unroll]] for (uint i = 0u; i < 15u; ++i) {
        sums.x += i < THREAD % 16u ? addends[(THREAD & ~15u) + i] : 0u;
    }
    if (THREAD % 16u == 15u) sixteens[THREAD / 16u] = sums.x + value;
    barrier();
    [[unroll]] for (uint i = 0u; i < light_workgroup / 16u; ++i) {
        sums += uvec2(i < THREAD / 16u ? sixteens[i] : 0u, sixteens[i]);
    }
    return sums;
}

uvec4 tile_bits(uint vector) {
    return masks[tile.x * pass.mask_vectors + vector] &
           masks[(pass.columns + tile.y) * pass.mask_vectors + vector];
}

// One thread's run of the masks, and the ranks of its lights among the tile's.
struct Share {
    uint first_vector;
    uint end_vector;
    uint first_rank;
    uint count;
};

void gather_ids(Share share, uint first) {
    uint rank = share.first_rank;
    uint end = min(first + light_window, rank + share.count);
    for (uint vector = share.first_vector; max(rank, first) < end; ++vector) {
        uvec4 bits = tile_bits(vector);
        [[unroll]] for (uint i = 0u; i < 4u; ++i) {
            uint next = rank + uint(bitCount(bits[i]));
            for (uint left = next > first ? bits[i] : 0u; left != 0u && rank < end; ++rank) {
                uint id = vector * 128u + i * 32u + uint(findLSB(left));
                if (rank >= first) window_ids[rank - first] = id;
                left &= left - 1u;
            }
            rank = next;
        }
    }
}

// Fills the window's tables, and adds to the length of this thread's slice's list.
void sort_window(uint size, inout uint listed) {
    for (uint i = THREAD; i < size; i += light_workgroup) {
        LightShape shape = shape_of(lights[window_ids[i]], space);
        uvec2 slices = slices_in_tile(shape, tile_shape(space, tile), space.grid);
        window_slices[i] = slices.x | (slices.y - slices.x) << 16;
    }
    barrier();
    uint slice_count = space.grid.slices;
    uint word_count = (size + 31u) / 32u;
    for (uint i = THREAD; i < word_count * slice_count; i += light_workgroup) {
        uint word = i / slice_count, slice = i % slice_count;
        uint bits = 0u;
        for (uint bit = 0u; bit < min(size - word * 32u, 32u); ++bit) {
            uint slices = window_slices[word * 32u + bit];
            bits |= uint(slice - (slices & 0xFFFFu) < slices >> 16) << bit;
        }
        members[word * light_workgroup + slice] = bits;
    }
    barrier();
    for (uint word = 0u; word < (THREAD < slice_count ? word_count : 0u); ++word) {
        listed_before[word * light_workgroup + THREAD] = listed;
        listed += uint(bitCount(members[word * light_workgroup + THREAD]));
    }
}

void write_window(uint size) {
    for (uint i = THREAD; i < size; i += light_workgroup) {
        uint first = window_slices[i] & 0xFFFFu;
        for (uint slice = first; slice < first + (window_slices[i] >> 16); ++slice) {
            uint entry = i / 32u * light_workgroup + slice;
            uint rank = listed_before[entry] + uint(bitCount(members[entry] & ((1u << i % 32u) - 1u)));
            words[list_starts[slice] + rank] = window_ids[i];
        }
    }
}

void write_cluster(uint start, uint count) {
    if (THREAD >= space.grid.slices) return;
    uint list = sightline_list_of(space.grid, uvec3(tile, THREAD));
    words[list] = start;
    words[list + 1u] = count;
    if (THREAD == 0u && start == sightline_no_list) {
        atomicAdd(tallies[pass.tallies + light_tally_overflows], 1u);
    }
}

// Returns whether the tile's lists fit.
bool claim_room(uint listed) {
    uvec2 sums = running_sum(listed);
    if (THREAD == 0u) {
        bool asks = sums.y <= pass.max_tile_ids;
        uint start = atomicAdd(tallies[pass.tallies + light_tally_ids], asks ? sums.y : 0u);
        bool fits = asks && start + sums.y <= pass.id_capacity;
        tile_start = sums.y == 0u ? 0u : fits ? pass.first_id + start : sightline_no_list;
    }
    barrier();
    bool fits = tile_start != sightline_no_list;
    list_starts[THREAD] = tile_start + sums.x;
    write_cluster(fits ? tile_start + sums.x : sightline_no_list, listed);
    return fits;
}

void main() {
    uint index = workgroup_index();
    if (index >= pass.workgroups) return;
    tile = uvec2(index % pass.columns, index / pass.columns);
    if (THREAD == light_workgroup - 1u) space = light_view.space;

    uint run = (pass.mask_vectors + light_workgroup - 1u) / light_workgroup;
    Share share = Share(THREAD * run, min(THREAD * run + run, pass.mask_vectors), 0u, 0u);
    for (uint vector = share.first_vector; vector < share.end_vector; ++vector) {
        ivec4 each = bitCount(tile_bits(vector));
        share.count += uint(each.x + each.y + each.z + each.w);
    }
    uvec2 ranks = running_sum(share.count);
    share.first_rank = ranks.x;
    uint windows = ranks.y > pass.max_tile_lights ? 0u : (ranks.y + light_window - 1u) / light_window;
    if (windows == 0u) write_cluster(ranks.y == 0u ? 0u : sightline_no_list, 0u);

    // Counting and writing share one loop, so that they round alike.
    uint listed = 0u;
    bool fits = true;
    for (uint turn = 0u; turn < 2u * windows && fits; ++turn) {
        bool writes = turn >= windows;
        uint first = (writes ? turn - windows : turn) * light_window;
        uint size = min(ranks.y - first, light_window);
        if (!writes || windows > 1u) {
            gather_ids(share, first);
            barrier();
            sort_window(size, listed);
        }
        if (turn + 1u == windows) {
            fits = claim_room(listed);
            listed = 0u;
        }
        barrier();
        if (writes) write_window(size);
        if (writes && windows > 1u) barrier();
    }
}
