// The scene on the device. This file is both C++ and GLSL.
#ifndef SIGHTLINE_GPU_SCENE_LAYOUT_H
#define SIGHTLINE_GPU_SCENE_LAYOUT_H

#include "../../shaders/layout.h"

#ifdef __cplusplus
namespace sightline::gpu {
#endif

const uint bind_items = 0u;
const uint bind_leaves = 1u;
// All other kinds of row share one buffer, and are named by the index of their first vector.
const uint bind_rows = 2u;
const uint bind_uploads = 3u;     // What one pass applies: edits or moves.
const uint bind_transforms = 4u;  // The host's.

const uint no_place = ~0u;
const uint group_size = 64u;  // Instances in a leaf, and clusters in a patch.

const uint item_untrusted = 1u;
const uint item_never_early = 2u;
const uint item_keep_when_small = 4u;
const uint item_two_sided = 8u;
const uint item_placed = 16u;  // The device finds its box, and that may change on any frame.
const uint item_never_casts = 32u;
const uint item_only_casts = 64u;
const uint item_ranged = 128u;
const uint item_pin_shift = 12u;  // From here, 1 plus a pinned level.

// A box in 44 bytes, at any distance from zero. See box_packing.h.
struct PackedBox {
    vec3 centre;
    uint slot_exponent;  // The instance's slot, and above it the axes' exponent.
    uvec4 axes;          // Eight of the axes' nine components.
    uint axis_margin;    // The ninth, and above it the margin in pixels.
    uint residue_xy;     // What `centre` rounded away.
    uint residue_z_flags;
    uint layers;
};

struct Item {
    PackedBox box;
    uint batch;  // Its row.
    uint place;  // In the batch.
    uint id;
    uint detail;  // The bits of its scale, or with `item_ranged` the row of its Distances.
};

// See DistanceRange.
struct Distances {
    vec3 anchor;  // In the world.
    float scale;  // The instance's.
    vec3 anchor_residue;
    float unused;
    vec4 local_anchor;
    vec4 limits;  // Drawn from x up to w, and without fading from y to z.
};

const uint leaf_count_mask = 0xFFu;
const uint leaf_unbounded = 0x100u;

struct Leaf {
    vec3 low;
    uint layers;
    vec3 high;
    uint count_margin;
};

const uint batch_indexed = 1u;
const uint batch_clustered = 2u;
const uint batch_separate = 4u;  // Each key is a draw.
const uint batch_levels_shift = 8u;
const uint batch_block_shift = 16u;
const uint weight_shift = 4u;  // Weights are in units of 16 triangles, so that sums fit.

// Instances that share a bucket range and a mesh. Each of the mesh's parts (clusters, then levels)
// has `capacity` keys, and within a block the order of keys is the order of drawing.
struct Batch {
    uint first_key;
    uint capacity;
    uint first_draw;
    uint first_member;
    uint flags;         // Then a byte each for its levels, and the shift from keys to its blocks.
    uint last_cluster;  // Level l > 0 is the part `last_cluster + l`.
    uint weight;        // Of an instance or cluster.
    uint first_block_row;  // It has the number of the block where its keys start.
    vec4 errors_1_to_4;
    vec4 errors_5_to_8;
};

struct Draw {
    uint first_key;
    uint first_member;
    uint count;
    uint first;
    uint vertex_offset;
    uint mesh;
    uint part;
    uint unused;
};

const uint keys_per_vector = 128u;
const uint most_block_vectors = 256u;
const uint most_block_draws = 256u;

// A run of keys, all in one bucket range, that one workgroup compacts. Blocks are in the order of
// drawing, wherever their keys lie.
struct Block {
    uint first_key;   // A multiple of `keys_per_vector`.
    uint keys_draws;  // How many keys, and in the upper half how many draws have some of them.
    uint first_draw;
    uint draw_rows;
    uint range;
    uint range_first_block;
    uint range_last_block;
    uint flags;  // Of its batches.
};

// In its mesh's space.
struct ClusterBounds {
    vec3 centre;
    float cone_cosine;
    vec3 half_size;
    float cone_sine;
    vec3 cone_axis;
    uint unused;
};

// Up to 64 neighbouring clusters of one instance, which are culled like a leaf.
struct Patch {
    vec3 basis_x;
    uint item;
    vec3 basis_y;
    uint first_cluster;  // In the table of clusters.
    vec3 basis_z;
    uint first_part;  // In its mesh.
    vec3 position;
    uint count;
    vec3 position_residue;
    float slack;
    vec3 centre;
    uint layers;
    vec3 half_size;
    float margin;
};

struct LocalBox {
    vec4 x;  // An axis, and then a coordinate of the centre.
    vec4 y;
    vec4 z;
};

// The uploads hold `count` vectors, then for each a word with its table and its index there.
struct EditConstants {
    uint count;
};
const uint edit_table_shift = 30u;

// The uploads start with one for each workgroup.
struct PlacedLeaf {
    uint leaf;
    uint boxes;       // The row of its first lane's LocalBox.
    uint transforms;  // For movers: the vector of the uploads where its lanes' Transforms start.
    uint count;
};

// All but the count describe the host's transforms.
struct PlaceConstants {
    vec3 origin;
    uint leaf_count;
    vec3 origin_residue;
    uint transform_count;
    uint first_word;
    uint stride;  // In words, as are the steps between a matrix's rows and columns.
    uint row_step;
    uint column_step;
};

// The vectors that a row takes.
const uint draw_vectors = 2u;
const uint block_vectors = 2u;
const uint cluster_vectors = 3u;
const uint patch_vectors = 7u;
const uint local_box_vectors = 3u;

#ifdef __cplusplus
static_assert(sizeof(Item) == 64 && sizeof(Leaf) == 32 && sizeof(Batch) == 64);
static_assert(sizeof(Draw) == 16 * draw_vectors && sizeof(Block) == 16 * block_vectors &&
              sizeof(ClusterBounds) == 16 * cluster_vectors &&
              sizeof(Patch) == 16 * patch_vectors && sizeof(LocalBox) == 16 * local_box_vectors);
}  // namespace sightline::gpu
#endif

#endif
