// What the culling passes share with their planner. This file is both C++ and GLSL.
#ifndef SIGHTLINE_GPU_FRAME_LAYOUT_H
#define SIGHTLINE_GPU_FRAME_LAYOUT_H

#include "../../tables/shaders/view_layout.h"

#ifdef __cplusplus
namespace sightline::gpu {
#endif

// After the scene's. Set 1 is a view's depth.
const uint bind_views = 5u;
const uint bind_view_tables =
    6u;  // The same buffer as vectors. After the views come a phase's tables.
const uint bind_history = 7u;
const uint bind_scratch = 8u;
const uint bind_pyramid = 9u;
const uint bind_commands = 10u;
const uint bind_counts = 11u;
const uint bind_ids = 12u;
const uint bind_report = 13u;

// The bits of specialisation constant 0.
const uint with_late_phase = 1u;
const uint with_static_commands = 2u;  // No count draws: empty commands fill each range.
const uint with_static_ids = 4u;       // No first instance: a range's command i draws its id i.
const uint with_visible_bits = 8u;
const uint with_reprojection = 16u;
const uint with_patches = 32u;
const uint with_distance_ranges = 64u;
const uint with_receivers = 128u;
const uint with_sorting = 256u;
const uint with_packed_commands = 512u;  // See `PlanHost::packed_commands`.

struct Command {
    uvec4 head;
    uvec4 tail;
};

// The lists that one pass can write, as components of a vector. The late phase of a view that has
// two writes all three; any other pass writes the first.
const uint list_own = 0u;  // With three, it is the next frame's early list.
const uint list_combined = 1u;
const uint list_late = 2u;
const uint list_unsorted = 3u;  // Where the draws of a range wait to be sorted.

// A block's counter has a word for each list, with ids in its lower half and draws in its upper.
// The combined list's has only what that adds to the first.
const uint counter_words = 4u;
const uint one_draw = 0x10000u;

// In a draw's count of marks: it has some of the other kind.
const uint draw_has_extras = 0x40000000u;

const uint work_splits = 1u;        // It writes three lists.
const uint work_clears_stale = 2u;  // Keys have moved since the old marks were made.
const uint work_retracts = 4u;

// Where one phase of one view works. Marks are a bit for each key, then a count for each draw.
// Passes take turns with two sets of marks and counters, and each clears the other's.
struct ViewWork {
    uint counters;  // In words of the scratch buffer, as are the next seven.
    uint old_counters;
    uint marks;
    uint old_marks;    // In a late phase, those of the early list.
    uint extra_marks;  // What is visible, but left out of the next early list.
    uint late_marks;   // What is visible, but was not in this frame's.
    uint run_sums;
    uint distances;       // For each member.
    uvec4 first_command;  // Of each list. `no_place` if there is no such list.
    uvec4 first_id;
    uvec4 first_count;     // The last is where the pairs to sort start, among the ids.
    uvec4 instance_words;  // Among the counts.
    uint first_range;      // Words of the view tables: for each range, its ListPlace or `no_place`.
    uint flags;
    uvec2 unused;
};

struct ViewRow {
    ViewConstants constants;
    ViewWork work;
    Casters casters;
    ViewPlane planes[max_view_planes];
};

const uint view_row_vectors = 75u;

const uint place_sorted = 1u;
const uint place_see_through = 2u;
const uint place_indexed = 4u;

// Where each list of a view has the draws of one range, or of the ranges that it groups.
struct ListPlace {
    uint first_command;
    uint first_id;
    uint count_index;  // Without count draws, the condition has the next word.
    uint max_commands;
    uint first_block;
    uint last_block;
    uint flags;
    uint unused;
};

// A range of one list to sort. Pairs are a key and a command's index, in two arrays.
struct SortJob {
    uint first_workgroup;
    uint condition_index;
    uint first_pair;
    uint max_commands;
    uint unsorted_command;
    uint first_command;
    uint first_id;
    uint place_flags;
};

const uint task_view_bits = 8u;
const uint task_split_shift = 28u;

// A group is shared among 2^split workgroups. At this split each member is a unit of work, and
// groups are not tested.
const uint finest_split = 6u;
const uint units_per_thread = 2u;

// The part of a dispatch of `cull` that serves one view.
struct Task {
    uint view_first_workgroup;
    uint workgroups_split;
    uint group_count;   // Its leaves, then all patches.
    uint first_listed;  // Where its leaves are listed, in words. `no_place` if it has them all.
};

// The blocks that `sum_blocks` adds up at a time.
const uint run_blocks = 64u;
const uint run_words = 6u;  // Ids and draws, for each list.

// What a view counts during a frame. The scratch buffer starts with those of all views.
const uint tally_instances = 0u;
const uint tally_by_size = 1u;
const uint tally_by_cone = 2u;
const uint tally_with_group = 3u;
const uint tally_by_rectangle = 4u;
const uint tally_by_faces = 5u;
const uint tally_early = 6u;  // Of a view with two phases, when it has no list to reuse.
const uint tally_retracted = 7u;
const uint tally_late = 8u;
const uint tally_marked = 9u;
const uint tally_extra = 10u;
const uint tally_undecided = 11u;
const uint tally_weight_hidden = 12u;
const uint tally_weight_by_faces = 13u;
const uint tally_weight_kept = 14u;
const uint tally_weight_unsteady = 15u;  // Of what may occlude, but cannot be in a reused list.
const uint tally_count = 16u;

struct CullConstants {
    DepthConstants depth;
    // All of the dispatch. Along z are the views that follow its own; or lists, of which the first
    // `group_count` are that view's, and all are named from the word `first_listed` on.
    Task task;
    uint first_task;  // Unless this is `no_place`, each workgroup has a task in the view tables.
    uint view_capacity;
    uint leaf_count;
    uint patch_count;
    uint patch_rows;
    uint block_count;
    uint block_rows;
    uint counter_count;
    uint key_words;
    uint marks_words;
    uint visible_bits;  // In the scratch buffer, like the members' ids.
    uint members;
    uint report_words;
    uint has_run_sums;
    uint first_entry;  // In the view tables: of the seats to retract.
    uint entry_count;
    uint zero;
};

struct SortConstants {
    uint first_job;  // In the view tables.
    uint job_count;
    uint workgroups;
    uint run;     // The length of the runs that are sorted already,
    uint ways;    // and how many of them become one.
    uint source;  // Which of a job's arrays has them.
};

#ifdef __cplusplus
static_assert(sizeof(ViewWork) % 16 == 0 && sizeof(ViewRow) == 16 * view_row_vectors &&
              sizeof(CullConstants) <= 128);
}  // namespace sightline::gpu
#endif

#endif
