#include "gpu/culling/work_shapes.hpp"

#include <algorithm>
#include <bit>

namespace sightline::gpu {
namespace {

constexpr std::uint32_t least_width = 128;
constexpr std::uint32_t least_shared_bytes = 16384;

// No API tells it. A smaller GPU just takes the workgroups in turns.
constexpr std::uint32_t processors_of_a_large_gpu = 132;
constexpr std::uint32_t threads_of_a_processor = 1024;
constexpr std::uint32_t narrow_threads_of_a_processor = 768;  // They get more registers.

// Mesa's software drivers pay for every workgroup and every thread, even an idle one.
constexpr std::uint32_t software_workgroups = 8;
constexpr std::uint32_t narrow_width = 256;

// At most, by the shaders' own arrays.
constexpr std::uint32_t cull_shared_bytes(std::uint32_t width) {
    return std::min(width / 8, 64U) * 308 + width * 24 + 256;
}
static_assert(cull_shared_bytes(narrow_width) <= least_shared_bytes);

}  // namespace

DeviceLimits tuned(DeviceLimits limits, const GpuTuning& tuning) {
    if (tuning.processors != 0) limits.software = false;
    if (tuning.max_width != 0) {
        limits.max_width =
            std::min(limits.max_width, std::bit_floor(std::max(tuning.max_width, least_width)));
    }
    if (tuning.max_shared_bytes != 0) {
        limits.max_shared_bytes = std::min(limits.max_shared_bytes,
                                           std::max(tuning.max_shared_bytes, least_shared_bytes));
    }
    return limits;
}

WorkShapes::WorkShapes(const DeviceLimits& limits, const GpuTuning& tuning)
    : limits_(limits),
      processors_(tuning.processors != 0 ? std::min(tuning.processors, 1024U)
                                         : processors_of_a_large_gpu) {}

// A wide workgroup evens out the work of one view. Many views even it out by themselves, and the
// tight tests lose more by waiting for a whole processor at each step.
std::uint32_t WorkShapes::cull_width(const CullLoad& load) const {
    const bool wide = !limits_.software && !load.faces && load.views == 1;
    std::uint32_t width = std::min(wide ? threads_of_a_processor : narrow_width, limits_.max_width);
    while (cull_shared_bytes(width) > limits_.max_shared_bytes) width /= 2;
    return width;
}

CullShare WorkShapes::cull_share(const CullLoad& load, std::uint32_t groups, bool in_view) const {
    const std::uint32_t width = cull_width(load);
    const std::uint64_t members = std::uint64_t{groups} * group_size;
    // Even a view that has nothing to test may have marks to clear.
    const std::uint32_t full_workgroups = std::max(divide_up(members, width), 1U);
    const auto at_least = [&](std::uint32_t workgroups, std::uint32_t split) {
        const std::uint32_t fewest =
            divide_up(std::uint64_t{groups} << split, width * units_per_thread);
        return CullShare{std::max(std::min(workgroups, full_workgroups), fewest), split};
    };
    if (limits_.software) {
        if (load.groups * group_size <= width) return {1, finest_split};
        return at_least(in_view ? 1 : software_workgroups, 0);
    }

    const std::uint32_t at_once = processors_ * std::max(narrow_threads_of_a_processor / width, 1U);
    const std::uint32_t threads = at_once * width;
    // With a thread for every member, a test of its group would only delay it.
    if (load.groups * group_size <= threads / 2) {
        const std::uint32_t share =
            divide_up(std::uint64_t{at_once} * groups,
                      std::max<std::uint32_t>(static_cast<std::uint32_t>(load.groups), 1));
        return {std::max(full_workgroups, std::min(share, load.faces ? groups * 4 : groups)),
                finest_split};
    }
    if (in_view) return {full_workgroups, finest_split};

    // The boxes that need the tight test crowd in a few groups, so those are cut into slices.
    std::uint32_t split = 0;
    while (load.faces && split < 2 && load.groups << (split + 1) <= threads) ++split;
    return at_least(at_once, split);
}

std::uint32_t WorkShapes::tile_width() const {
    return std::min(narrow_width, limits_.max_width);
}

std::uint32_t WorkShapes::block_width() const {
    return std::min(narrow_width, limits_.max_width);
}

bool WorkShapes::sums_runs(std::uint32_t blocks) const {
    return blocks > std::max(run_blocks, limits_.software ? 512 : 4 * processors_);
}

}  // namespace sightline::gpu
