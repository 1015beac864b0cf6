// The tight test, for boxes that their rectangle left undecided. The workgroup bounds each by planes
// in screen space, and follows the cells that it might show in from 256 pixels down to single ones.
#include "box_planes.glsl"
#include "depth.glsl"

// A box that needs more cells than this is kept: testing it would cost more than drawing it.
const uint cell_budget = 256u;

// Sixteen threads split one cell into 4x4 parts.
const uint cells_at_once = width / 16u;
const uint boxes_at_once = width < 512u ? width / 8u : 64u;
const uint pool_capacity = width * 3u;

// The boxes that wait. Each has its centre, axes and slack, then its nearness and reach.
const uint box_vectors = 6u;
shared vec4 boxes[boxes_at_once * box_vectors];
shared ivec4 box_pixels[boxes_at_once];
shared uint box_count;  // With those that found no room.

shared vec4 planes[boxes_at_once * plane_count];
shared uint cell_counts[boxes_at_once];  // Past the budget once the box is known to show.
// Cells to split, of all boxes: x, y, half the shift from their parts to pixels, and the box.
shared uint pool[pool_capacity];
shared uint pool_size;

uint steps_taken = 0u;  // The same in every thread.

// A barrier must follow.
void empty_boxes() {
    if (THREAD == 0u) box_count = pool_size = 0u;
}

// Returns its place, which is past the last if there is no room before the next test.
uint add_box(ScreenBox box, Footprint footprint) {
    uint place = atomicAdd(box_count, 1u);
    if (place >= boxes_at_once) return place;
    uint at = place * box_vectors;
    boxes[at] = box.centre;
    [[unroll]] for (uint i = 0u; i < 3u; ++i) boxes[at + 1u + i] = box.axes[i];
    boxes[at + 4u] = box.slack;
    boxes[at + 5u] = vec4(footprint.nearest, box.reach, 0.0, 0.0);
    box_pixels[place] = pixels_of(footprint, box.reach, vec2(view.size));
    cell_counts[place] = 0u;
    return place;
}

// One pixel, whose answer nobody reads. While the other workgroups judge their members, a spare one
// tests this, and so fetches the code into the GPU's cache for them.
void add_stand_in_box() {
    if (THREAD < box_vectors) boxes[THREAD] = vec4(2.0);
    if (THREAD != 0u) return;
    box_pixels[THREAD] = ivec4(0);
    cell_counts[THREAD] = 0u;
    box_count = 1u;
}

vec2 middle_of(ivec4 pixels) {
    return vec2((pixels.xy + pixels.zw) / 2);
}

void push_cell(uint box, ivec2 cell, int part_shift) {
    if (atomicAdd(cell_counts[box], 1u) >= cell_budget) return;
    uint place = atomicAdd(pool_size, 1u);
    if (place < pool_capacity) pool[place] = uint(cell.x) | (uint(cell.y) << 12u) | (uint(part_shift / 2) << 24u) | (box << 26u);
}

void push_roots(uint box) {
    ivec4 pixels = box_pixels[box];
    int longest = max(pixels.z - pixels.x, pixels.w - pixels.y);
    int shift = longest < 8 ? 2 : longest < 32 ? 4 : longest < 128 ? 6 : 8;
    ivec2 corner = pixels.xy >> shift;
    uvec2 across = uvec2(max((pixels.zw >> shift) - corner + 1, 0));
    for (uint i = THREAD % 16u; i < min(across.x * across.y, cell_budget + 1u); i += 16u) {
        push_cell(box, corner + ivec2(i % across.x, i / across.x), shift - 2);
    }
}

void test_part(uint cell) {
    uint box = cell >> 26u;
    int shift = int((cell >> 24u) & 3u) * 2;
    ivec4 pixels = box_pixels[box];
    ivec2 part = ivec2(cell & 0xFFFu, (cell >> 12u) & 0xFFFu) * 4 + ivec2(THREAD & 3u, (THREAD >> 2u) & 3u);
    ivec2 first = max(part << shift, pixels.xy);
    ivec2 last = min(((part + 1) << shift) - 1, pixels.zw);
    if (any(lessThan(last, first)) || cell_counts[box] > cell_budget) return;

    float nearness;
    if (shift == 0) {
        nearness = texel_nearness(part + ivec2(view.offset));
    } else {
        nearness = pyramid[cell_index(pyramid_level(view.first_cell, view.size, shift - 2), part)];
    }
    if (nearness == 0.0) nearness = -view.far_slack;
    vec2 nearest_reach = boxes[box * box_vectors + 5u].xy;
    if (nearest_reach.x < nearness) return;

    vec4 centre = vec4(vec2(first + last + 1) * 0.5 - middle_of(pixels), nearness, 1.0);
    vec2 half_size = vec2(last - first) * 0.5;
    bool missed = false;
    bool covered = first == part << shift && last == ((part + 1) << shift) - 1;
    [[unroll]] for (uint i = 0u; i < plane_count; ++i) {
        vec4 plane = planes[box * plane_count + i];
        float height = dot(plane, centre);
        missed = missed || height + dot(abs(plane.xy), half_size + nearest_reach.y) < 0.0;
        covered = covered && height >= dot(abs(plane.xy), half_size);
    }
    if (missed) return;
    if (covered || shift == 0) {
        atomicAdd(cell_counts[box], cell_budget + 1u);
    } else {
        push_cell(box, part, shift - 2);
    }
}

void find_planes(uint count) {
    [[dont_unroll]] for (uint i = THREAD; i < count * plane_count; i += width) {
        uint place = i / plane_count, at = place * box_vectors;
        ScreenBox box = ScreenBox(boxes[at], mat3x4(boxes[at + 1u], boxes[at + 2u], boxes[at + 3u]), boxes[at + 4u], 0.0);
        planes[i] = bounding_plane(centred_on(box, middle_of(box_pixels[place])), int(i - place * plane_count));
    }
}

// Tests the boxes from `first` up to `end`, and returns false if the pool could not hold their cells.
bool follow_cells(uint first, uint end) {
    [[dont_unroll]] for (uint box = first + THREAD / 16u; box < end; box += cells_at_once) push_roots(box);
    barrier();
    uint done = 0u, known = pool_size;
    while (done != known && known <= pool_capacity) {
        barrier();
        [[dont_unroll]] for (uint i = done + THREAD / 16u; i < known; i += cells_at_once) test_part(pool[i]);
        steps_taken += (known - done) / cells_at_once + 2u;
        done = known;
        barrier();
        known = pool_size;
    }
    return done == known;
}

// Mesa's software drivers stop a shader after 65,535 turns of its loops, so the rest are kept.
bool has_steps_left() {
    return steps_taken * pass.depth.samples < 16384u;
}

// All threads call it together, after a barrier. A box's answer depends on how many cells it has in
// all, so not on its company or on any order.
void test_boxes(uint count) {
    find_planes(count);
    uint first = 0u, together = count;
    while (first < count) {
        if (follow_cells(first, min(first + together, count))) {
            first += together;
        } else {
            together = (together + 1u) / 2u;  // One box always fits the pool.
        }
        if (first < count) {
            barrier();
            if (THREAD == 0u) pool_size = 0u;
            if (THREAD >= first && THREAD < count && cell_counts[THREAD] <= cell_budget) cell_counts[THREAD] = 0u;
            barrier();
        }
    }
}

bool box_shows(uint place) {
    return cell_counts[place] > cell_budget;
}
