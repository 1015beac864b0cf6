#pragma once

#include <algorithm>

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

/// Once its workgroups are set. They follow the constants, since HLSL has no built-in for them.
inline void set_constants(steps::Dispatch& dispatch, std::span<const std::byte> constants) {
    std::ranges::copy(constants, dispatch.constants.begin());
    std::ranges::copy(std::as_bytes(std::span(dispatch.workgroups)),
                      dispatch.constants.begin() + limits::push_constant_bytes);
}

constexpr std::uint32_t divide_up(std::uint64_t value, std::uint32_t divisor) {
    return static_cast<std::uint32_t>((value + divisor - 1) / divisor);
}

}  // namespace sightline::gpu
