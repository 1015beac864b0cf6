#pragma once

#include "gpu/plan/programs.hpp"
#include "sightline/plan.hpp"

// What planners use of the public plan.
namespace sightline::gpu {

using Memory = BufferMemory;
using steps::Barrier, steps::no_depth;

/// Every buffer's size is a multiple of this.
inline constexpr std::uint64_t buffer_alignment = 256;

/// A buffer and its size. It is bound whole, since some layers have no offsets.
struct BufferRange {
    BufferId buffer = 0;
    std::uint64_t bytes = 0;
    bool operator==(const BufferRange&) const = default;
};

constexpr std::uint32_t divide_up(std::uint64_t value, std::uint32_t divisor) {
    return static_cast<std::uint32_t>((value + divisor - 1) / divisor);
}

}  // namespace sightline::gpu
