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
const uint with_rare_work = 64u;  // Planes, a light's reach, distances or several views.
const uint with_receivers = 128u;
const uint with_sorting = 256u;
const uint with_packed_commands = 512u;  // See `PlanHost::packed_commands`.
const uint with_separate_draws = 1024u;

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

// A block's counter has its ids in the lower half of a word, and its draws in the upper.
const uint one_draw = 0x10000u;

// The combined list's marks, counts and counters have only what it adds to the first list. This is
// set in a draw's count for the first list if it adds some to that draw.
const uint draw_has_extras = 0x40000000u;

// The summary has a bit for each vector of the scratch buffer, which is set with any mark or count
// there, so that reading and clearing them costs what is visible. One of its words covers this
// many.
const uint summarised_words = 128u;

const uint work_splits = 1u;    // It writes three lists.
const uint work_is_dense = 2u;  // So much is visible that the summary just names all of the set.
const uint work_has_three_lists = 4u;  // Its sets have room for them.

// Where one phase of one view works. A set has a bit for each list and key, then a count for each
// draw and list, then a counter for each list and block. Passes take turns with two sets, and each
// clears the other's.
struct ViewWork {
    uint marks;  // In words of the scratch buffer, as are the next six.
    uint draw_counts;
    uint counters;
    uint old_marks;  // In a late phase, those of the early list.
    uint old_counters;
    uint distances;  // For each member.
    uint open_groups;
    uint draw_shift;      // From a draw to its counts.
    uvec4 first_command;  // Of each list. `no_place` if there is no such list.
    uvec4 first_id;
    uvec4 first_count;     // The last is where the pairs to sort start, among the ids.
    uvec4 instance_words;  // Among the counts.
    uint first_range;      // Words of the view tables: for each range, its ListPlace or `no_place`.
    uint flags;
    uint group_count;   // Its leaves, then all patches.
    uint first_listed;  // Words of the view tables: its leaves. `no_place` if it has them all.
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

// A word that names a list has it in its lowest two bits, and then its view. Several workgroups may
// share the ids of each block, and the word says which of how many this is.
const uint layer_part_shift = 16u;
const uint layer_parts_shift = 24u;  // Less one.

const uint task_view_bits = 8u;
const uint task_split_shift = 28u;
const uint task_has_open_groups = 0x80000000u;  // With the split.

// A unit of work is one of 2^split slices of a group. At this split it is one member.
const uint finest_split = 6u;

// In a view's `open_groups`, the groups are followed by so many words for each: its footprint.
const uint footprint_words = 5u;

// The part of a dispatch of `cull` that serves one view.
struct Task {
    uint view_first_workgroup;
    uint workgroups_split;
    uint group_count;
    uint first_listed;  // As in its ViewWork. With `task_has_open_groups`, its `open_groups`.
};

// What a dispatch of any other pass has along z: lists, or for the pyramid, neighbouring views.
struct Layers {
    uint first_view;
    uint block_count;       // That `write_lists` has in each.
    uint first_view_lists;  // So many layers at the start need no look-up.
    uint first_word;        // In the view tables: of the words that name the lists.
};

// What a view counts during a frame. The scratch buffer starts with those of all views. First come
// the fates of members, of which those from `tally_early` on are in a list.
const uint tally_skipped = 0u;
const uint tally_outside = 1u;  // Or in another layer, or at another level.
const uint tally_by_size = 2u;
const uint tally_by_cone = 3u;
const uint tally_with_group = 4u;
const uint tally_by_rectangle = 5u;
const uint tally_by_faces = 6u;
const uint tally_early = 7u;  // Of a view with two phases, when it has no list to reuse.
const uint tally_marked = 8u;
const uint tally_unsteady = 9u;  // It may occlude, but cannot be in a reused list.
const uint tally_never_early = 10u;
const uint tally_weights = 11u;  // Plus a fate: roughly what drawing those would cost.
const uint tally_late = 22u;
const uint tally_retracted = 23u;
const uint tally_undecided = 24u;
const uint tally_open_groups = 28u;  // For each phase: those that were visible, and the others.
const uint tally_count = 32u;

struct CullConstants {
    DepthConstants depth;
    Task task;        // All of the dispatch. There is no room for `Layers`, so they take its place.
    uint first_task;  // Unless this is `no_place`, each workgroup has a task in the view tables.
    uint view_capacity;
    uint leaf_count;
    uint patch_count;
    uint patch_rows;
    uint block_rows;
    uint counter_count;  // For each list, as are the words of keys.
    uint key_words;
    uint visible_bits;  // In the scratch buffer, like the members' ids and the summary.
    uint members;
    uint summary;
    uint clearing_workgroups;
    uint report_vectors;
    uint opens_early;  // `open_groups` runs beside the pyramids, and leaves their test to `cull`.
    uint first_entry;  // In the view tables: of the seats to retract.
    uint entry_count;
    uint zero;
};

// A thread compares its draw with this many at first, and then searches so many sorted runs.
const uint first_sort_ways = 2048u;
const uint later_sort_ways = 32u;

struct SortConstants {
    uint first_job;  // In the view tables.
    uint job_count;
    uint workgroups;
    uint run;     // The length of the runs that are sorted already,
    uint ways;    // and how many of them become one.
    uint source;  // Which of a job's arrays has them.
};

#ifndef __cplusplus
Layers as_layers(Task words) {
    return Layers(words.view_first_workgroup, words.workgroups_split, words.group_count,
                  words.first_listed);
}
#else
static_assert(sizeof(ViewWork) % 16 == 0 && sizeof(ViewRow) == 16 * view_row_vectors &&
              sizeof(CullConstants) <= 128);
}  // namespace sightline::gpu
#endif

#endif
