#include "gpu/culling/work_shapes.hpp"

#include <algorithm>
#include <bit>

namespace sightline::gpu {
namespace {

constexpr std::uint32_t least_width = 128;

// No API tells it. A smaller GPU just takes the workgroups in turns.
constexpr std::uint32_t processors_of_a_large_gpu = 132;

// As many as their registers let run at once.
constexpr std::uint32_t threads_of_a_processor = 1024;
constexpr std::uint32_t face_threads_of_a_processor = 768;
constexpr std::uint32_t list_threads_of_a_processor = 1536;

// For each processor. So many members take no longer to test than a pass for their groups would.
constexpr std::uint32_t members_without_groups = 1536;
// With more in the frustum, a pass that tests their groups' depth repays its barrier in even work.
constexpr std::uint32_t members_opened_early = 2048;
// So few are far from filling it.
constexpr std::uint32_t few_members = 128;

// Of those in the frustum, before more threads are worth starting.
constexpr std::uint32_t members_of_a_thread = 4;
constexpr std::uint32_t least_threads_of_a_processor = 512;

// Mesa's software drivers pay for every workgroup and every thread, even an idle one, and stop a
// shader after 65,535 turns of its loops.
constexpr std::uint32_t software_workgroups = 8;
constexpr std::uint32_t most_members_of_a_thread = 128;

// At this width, every pass fits the 16 KiB of shared memory that all devices have.
constexpr std::uint32_t usual_width = 256;
constexpr std::uint32_t narrow_list_width = 64;

// With more marks than one in so many words, most vectors have some, and their summary only costs.
constexpr std::uint32_t key_words_for_a_sparse_mark = 8;

// More workgroups share a block once each thread would write more ids than this.
constexpr std::uint32_t ids_of_a_thread = 3;
constexpr std::uint32_t most_parts = 8;

}  // namespace

DeviceLimits tuned(DeviceLimits limits, const GpuTuning& tuning) {
    if (tuning.processors != 0) limits.software = false;
    if (tuning.max_width != 0) {
        limits.max_width =
            std::min(limits.max_width, std::bit_floor(std::max(tuning.max_width, least_width)));
    }
    return limits;
}

WorkShapes::WorkShapes(const DeviceLimits& limits, const GpuTuning& tuning)
    : limits_(limits),
      processors_(tuning.processors != 0 ? std::min(tuning.processors, 1024U)
                                         : processors_of_a_large_gpu) {}

std::uint32_t WorkShapes::width() const {
    return std::min(usual_width, limits_.max_width);
}

bool WorkShapes::opens_early(std::uint64_t members) const {
    return !limits_.software && members <= std::uint64_t{processors_} * members_opened_early;
}

bool WorkShapes::skips_group_depth(std::uint64_t members) const {
    return members <= std::uint64_t{processors_} * few_members;
}

std::uint32_t WorkShapes::workgroups_at_once(const CullLoad& load) const {
    return processors_ * (load.faces ? face_threads_of_a_processor : threads_of_a_processor) /
           width();
}

std::uint32_t WorkShapes::spare_workgroups(const CullLoad& load, std::uint32_t busy) const {
    if (limits_.software || !load.faces) return 0;
    return std::min(processors_, std::max(workgroups_at_once(load), busy) - busy);
}

CullShare WorkShapes::cull_share(const CullLoad& load, const ViewLoad& view) const {
    const auto [groups, in_frustum, in_view] = view;
    const std::uint64_t members = load.groups * group_size;
    const std::uint32_t one_round =
        divide_up(std::uint64_t{std::max(groups, 1U)} * group_size, width());
    const std::uint32_t fewest = divide_up(one_round, most_members_of_a_thread);
    if (limits_.software) {
        if (in_view || members <= width()) return {false, one_round, 0};
        return {true, std::max(std::min(software_workgroups, one_round), fewest), 0};
    }

    // The boxes that need the tight test crowd in a few groups, so those are cut into thin slices.
    const std::uint32_t split = load.faces ? 3 : 2;
    // Each workgroup ends by adding to the same few counters, so half as many are often faster.
    const std::uint32_t at_once =
        std::clamp(in_frustum / (width() * members_of_a_thread),
                   processors_ * least_threads_of_a_processor / width(), workgroups_at_once(load));
    const std::uint32_t most = std::min(at_once, groups * (load.faces ? 4 : 1));
    const bool is_small = members <= std::uint64_t{processors_} * few_members;
    const bool is_large =
        load.opens_early || members > std::uint64_t{processors_} * members_without_groups;
    if (is_large && !is_small && !in_view) return {true, std::max(most, fewest), split};

    const auto own_part = static_cast<std::uint32_t>(std::uint64_t{at_once} * groups /
                                                     std::max<std::uint64_t>(load.groups, 1));
    return {false, std::max(one_round, std::min(own_part, most)), is_small ? finest_split : split};
}

// Most blocks have few marks, so once wide workgroups would have to take turns, narrow ones are
// faster.
std::uint32_t WorkShapes::list_width(std::uint64_t blocks) const {
    const bool wide = !limits_.software &&
                      blocks * width() <= std::uint64_t{processors_} * list_threads_of_a_processor;
    return wide ? width() : narrow_list_width;
}

bool has_dense_marks(std::uint32_t marks, std::uint32_t key_words) {
    return marks > key_words / key_words_for_a_sparse_mark;
}

std::uint32_t parts_of_a_block(std::uint32_t ids, std::uint32_t width) {
    return std::clamp(ids / (width * ids_of_a_thread), 1U, most_parts);
}

}  // namespace sightline::gpu
