// The buffer layouts and constants that C++ and GLSL share. This file is both languages.
#ifndef SIGHTLINE_GPU_LAYOUT_H
#define SIGHTLINE_GPU_LAYOUT_H

#include "../../geometry/shadow_column.h"

#ifdef __cplusplus
#include <hwy/base.h>
#include <glm/common.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#define SHARED_FUNCTION HWY_INLINE
namespace sightline::gpu {
using columns::ColumnLight;
using glm::floatBitsToUint, glm::uintBitsToFloat;
using glm::mat4, glm::uint, glm::uvec2, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;
#else
#define SHARED_FUNCTION
#endif

// Storage buffer bindings of set 0. The scene's tables come first. Set 1 is a view's depth.
const uint bind_items = 0u;
const uint bind_leaves = 1u;
const uint bind_batches = 2u;
const uint bind_draws = 3u;
const uint bind_blocks = 4u;
const uint bind_clusters = 5u;
const uint bind_patches = 6u;
const uint bind_local_boxes = 7u;
const uint bind_history = 8u;
const uint bind_scratch = 9u;
const uint bind_pyramid = 10u;
const uint bind_commands = 11u;
const uint bind_counts = 12u;
const uint bind_ids = 13u;
const uint bind_views = 14u;
const uint bind_edits = 15u;
const uint bind_report = 16u;
const uint bind_view_tables = 17u;  // Vectors: ListPlaces, then listed leaves, then Tasks.
const uint bind_transforms = 18u;
const uint binding_count = 19u;

// The bits of specialisation constant 0.
const uint with_late_phase = 1u;
const uint with_unordered_draws = 2u;
const uint with_separate_draws = 4u;
const uint with_static_commands = 8u;  // No count draws: a culled command keeps its place.
const uint with_static_ids = 16u;      // No first instance: an id's place is its key.
const uint with_tight_tests = 32u;
const uint with_counters = 64u;
const uint with_visible_bits = 128u;
const uint with_combined_list = 256u;
const uint with_reprojection = 512u;
const uint with_patches = 1024u;
const uint with_group_tests = 2048u;
const uint with_either_phase = 4096u;  // One program serves both, so the late one finds it cached.
const uint with_odd_frame = 8192u;
const uint with_group_queue = 16384u;  // Groups and their members are tested in two dispatches.
const uint with_reader_tests = 32768u;

const uint group_size = 64u;  // Instances in a leaf, and clusters in a patch.
const uint wide_workgroup = 256u;
const uint groups_at_once = wide_workgroup / group_size;
const uint min_block_shift = 8u;
const uint max_block_shift = 15u;  // Four words of keys for each thread.
const uint tile_pixels = 64u;
const uint tile_cells = 341u;  // Of 4, 8, 16, 32 and 64 pixels.
const uint queue_capacity = 16384u;

const uint list_early = 0u;
const uint list_late = 1u;
const uint list_combined = 2u;
// Counts are kept for each list, and the early list has a second set for odd frames, so that a
// frame can clear the next one's while it fills its own.
const uint count_set_odd_early = 3u;
const uint count_sets = 4u;

const uint item_untrusted = 1u;
const uint item_never_early = 2u;
const uint item_keep_when_small = 4u;
const uint item_two_sided = 8u;
const uint item_transform_on_gpu = 16u;
const uint item_never_casts = 32u;
const uint item_only_casts = 64u;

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
    uint batch;
    uint place;  // In the batch.
    uint id;
    float scale;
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
const uint batch_range_shift = 2u;

// Instances that share a bucket range and a mesh. Each of the mesh's parts (clusters, then levels)
// has `capacity` keys, and the order of keys is the order of drawing.
struct Batch {
    uint first_key;
    uint capacity;
    uint first_draw;
    uint first_member;
    uint flags_range;
    uint last_cluster;  // Level l > 0 is the part `last_cluster + l`.
    uint weight;        // Of an instance or cluster, in triangles.
    uint padding;
    vec4 errors_1_to_4;
    vec3 errors_5_to_7;
    uint unused;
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

// A run of keys, all in one bucket range, that one workgroup compacts.
struct Block {
    uint first_draw;  // The draws whose first key is in this block.
    uint draw_count;
    uint range;
    uint range_first_block;
    uint range_first_draw;
    uint indexed;
    uvec2 unused;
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
    vec4 centre;
    vec4 axis_x;
    vec4 axis_y;
    vec4 axis_z;
};

struct Command {
    uvec4 head;
    uvec4 tail;
};

const uint view_two_phases = 1u;
const uint view_reprojects = 2u;
const uint view_has_near_plane = 4u;
const uint view_tests_faces = 8u;
const uint view_has_jumped = 16u;  // Its history says little.
const uint view_has_reach = 32u;
const uint view_has_pyramid = 64u;
const uint view_keeps_winding = 128u;  // The host does not flip it for mirrored instances.

// World minus origin, to pixels and nearness. See ViewSetup.
struct Lens {
    mat4 to_screen;
    vec4 row_lengths;
};

struct ViewConstants {
    Lens lens;
    vec3 origin;
    float magnitude;
    vec3 origin_residue;
    float far_slack;
    vec4 eye;
    uvec2 size;
    uint layers;
    uint flags;
    uvec2 offset;     // Of the viewport.
    uint first_cell;  // Of its pyramid.
    uint plane_count;
    float sample_reach;  // How far from a pixel's centre a surface can lie and still touch it.
    float depth_tolerance;
    float min_pixels;
    float culled_side;  // 1 for back faces, -1 for front faces, 0 for neither.
    // See LevelRule.
    vec4 level_w_row;
    vec3 level_origin;
    float level_error_per_w;
    vec3 level_origin_residue;
    uint unwanted_flags;  // Of items.
    Lens last_lens;
};

// A clip plane, or one of a CasterVolume.
struct ViewPlane {
    vec4 plane;
    vec3 unused;
    float w_per_pixel;
};

const uint most_tested_readers = 4u;

// See CasterVolume and its LightReach. The apex is relative to the view's origin.
struct Casters {
    vec3 apex;
    float range;
    vec3 axis;
    float slack;
    float cosine;
    float sine;
    float pixel_span;
    uint plane_count;  // They are the view's first.
    ColumnLight light;
    uint readers;  // A byte for each view whose pyramid it tests shadows against in this frame.
    uint reader_count;
    uvec2 unused;
};

const uint max_view_planes = 18u;

// In parts that threads fetch side by side.
struct ViewRow {
    ViewConstants constants;
    Casters casters;
    ViewPlane planes[max_view_planes];
};

const uint no_place = ~0u;

// Where one list of one view has the draws of one of the scene's ranges. Ranges that a view groups
// share a count, and also their first command and id unless those are static.
struct ListPlace {
    uint first_command;  // `no_place` if the view has no such list.
    uint first_id;
    uint count_index;  // Within the set.
    uint first_block;  // Of the first range in the group.
};

const uint task_view_bits = 8u;

// The part of a dispatch that serves one view.
struct Task {
    uint view_first_workgroup;
    uint workgroups;
    uint group_count;   // Its leaves, then all patches.
    uint first_listed;  // Where its leaves are listed, in words. `no_place` if it has them all.
};

// What a view counts during a frame.
const uint tally_instances = 0u;
const uint tally_in_frustum = 1u;
const uint tally_by_size = 2u;
const uint tally_by_cone = 3u;
const uint tally_with_group = 4u;
const uint tally_by_rectangle = 5u;
const uint tally_by_faces = 6u;
const uint tally_early = 7u;
const uint tally_late = 8u;
const uint tally_weight_hidden = 9u;
const uint tally_weight_by_faces = 10u;
const uint tally_queued = 11u;
const uint tally_count = 12u;
const uint weight_shift = 4u;  // Weights are in units of 16 triangles, so that sums fit.

// Where things are in one view's part of the scratch buffer, in words.
const uint scratch_tallies = 0u;
const uint scratch_queue_size = 15u;
const uint scratch_group_queue_sizes = 16u;  // One for each count set.
const uint scratch_block_counts = 20u;

// Depth as nearness, never greater than the nearness of a surface that would pass the depth test.
struct DepthConstants {
    uvec2 offset;  // With the size and the first cell, it saves a lone view's pyramid a load.
    uvec2 size;
    vec2 texel;  // One over the image's size.
    float scale;
    float bias;
    uint samples;
    uint first_cell;
};

struct CullConstants {
    DepthConstants depth;
    Task task;        // All of the dispatch. Along z are the views that follow its own.
    uint first_task;  // Unless this is `no_place`, each workgroup has a task in the view tables.
    uint view_capacity;
    uint leaf_count;
    uint patch_count;
    uint block_count;
    uint block_shift;
    uint range_count;
    uint lists_per_view;
    // The scratch buffer starts with the members' ids. All else is zero between frames.
    uint visible_bits;
    uint visible_words;
    uint first_view_scratch;
    uint view_scratch_size;
    uint queue;      // Within a view's part, like the following. The queue of groups follows it.
    uint key_bits;   // The combined list's follow the others'.
    uint key_words;  // Then come the instance counts of the draws.
    uint marks_size;
    uint phase_options;      // `with_late_phase` and `with_odd_frame`.
    uint report_workgroups;  // They follow the others in the frame's last pass.
};

const uint edit_table_shift = 29u;

// The edit buffer holds `count` vectors, then for each a word with its table and its index there.
struct EditConstants {
    uint count;
};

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

#ifdef __cplusplus
static_assert(sizeof(Item) == 64 && sizeof(Leaf) == 32 && sizeof(Batch) == 64);
static_assert(sizeof(Block) == 32 && sizeof(Casters) == 128 && sizeof(ViewConstants) % 16 == 0 &&
              sizeof(CullConstants) <= 128);
}  // namespace sightline::gpu
#endif

#endif
