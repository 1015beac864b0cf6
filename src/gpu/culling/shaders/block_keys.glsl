// Turns a block's marked keys into their ranks, and back. A tree, with four children to a node,
// counts those in each of its vectors. It is small because shared memory limits how many workgroups
// run at once.

// Below the root are 4, 16 and 64 nodes. The children of node n start at 4n + 4.
const uint first_twig = 20u;
const uint twigs = most_block_vectors / 4u;
shared uint tree[first_twig + twigs];
shared uint leaf_counts[twigs];  // A byte for each vector.

// In the scratch buffer.
uint first_vector(uint of_list) {
    return mark_at(work.marks, of_list, block.first_key) / 4u;
}

uint vector_count() {
    return (block.keys_draws % one_draw + keys_per_vector - 1u) / keys_per_vector;
}

uvec4 marks_at(uint vector) {
    uvec4 marks = scratch[first_vector(list) + vector];
    return list == list_combined ? marks | scratch[first_vector(list_own) + vector] : marks;
}

// The summary's bits from this vector on.
uint summary_from(uint vector) {
    uint at = pass.summary + vector / 32u;
    return word_at(at) >> vector % 32u | word_at(at + 1u) << 1u << (31u - vector % 32u);
}

// A barrier follows each of the next two.
void clear_tree() {
    if (THREAD < first_twig) tree[THREAD] = 0u;
}

// Only the vectors that the summary names are read.
void count_marked_keys() {
    if (THREAD >= twigs) return;
    uint first = THREAD * 4u;
    uvec4 counts = uvec4(0u);
    if (first < vector_count()) {
        uint named = summary_from(first_vector(list) + first);
        uint named_own = list == list_combined ? summary_from(first_vector(list_own) + first) : 0u;
        uint exists = (1u << min(vector_count() - first, 4u)) - 1u;
        uvec4 marks[4];
        [[unroll]] for (uint i = 0u; i < 4u; ++i) {
            marks[i] = uvec4(0u);
            if (has(named & exists, 1u << i)) marks[i] = scratch[first_vector(list) + first + i];
        }
        [[unroll]] for (uint i = 0u; i < 4u; ++i) {
            uvec4 own = uvec4(0u);
            if (has(named_own & exists, 1u << i)) own = scratch[first_vector(list_own) + first + i];
            counts[i] = count_of(marks[i] | own);
        }
    }
    uint sum = counts.x + counts.y + counts.z + counts.w;
    leaf_counts[THREAD] = counts.x | counts.y << 8u | counts.z << 16u | counts.w << 24u;
    tree[first_twig + THREAD] = sum;
    if (sum == 0u) return;
    atomicAdd(tree[4u + THREAD / 4u], sum);
    atomicAdd(tree[THREAD / 16u], sum);
}

// How many keys come before the second, third and fourth child of a node, which has these children.
uvec3 before_children(uint first_child) {
    uvec3 counts = first_child < first_twig + twigs
                       ? uvec3(tree[first_child], tree[first_child + 1u], tree[first_child + 2u])
                       : uvec3(leaf_counts[(first_child - first_twig - twigs) / 4u]) >> uvec3(0, 8, 16) & 0xFFu;
    return uvec3(counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
}

uint key_with_rank(uint rank) {
    uint node = ~0u;
    [[dont_unroll]] for (uint level = 0u; level < 4u; ++level) {
        uvec3 before = before_children(node * 4u + 4u);
        node = node * 4u + 4u + uint(before.x <= rank) + uint(before.y <= rank) + uint(before.z <= rank);
        rank -= before.z <= rank ? before.z : before.y <= rank ? before.y : before.x <= rank ? before.x : 0u;
    }
    uint vector = node - first_twig - twigs;
    return block.first_key + vector * keys_per_vector + bit_with_rank(marks_at(vector), rank);
}

// How many of the block's marked keys are below this one.
uint rank_of(uint key) {
    uint vector = (key - block.first_key) / keys_per_vector;
    uint rank = count_of(marks_at(vector) & bits_below(key % keys_per_vector));
    [[dont_unroll]] for (int node = int(first_twig + twigs + vector); node >= 0; node = (node >> 2) - 1) {
        uvec3 before = before_children(uint(node) & ~3u);
        int child = node & 3;
        rank += child == 3 ? before.z : child == 2 ? before.y : child == 1 ? before.x : 0u;
    }
    return rank;
}
