#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <cstddef>

namespace sightline {

/// Starts loading every cache line of `object`.
template <typename Object>
void prefetch(const Object& object) noexcept {
    // Without this, GCC takes a function that only prefetches for one with no effect, and drops it.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    constexpr std::size_t line = 64;
    const char* bytes = reinterpret_cast<const char*>(&object);
    for (std::size_t offset = 0; offset < sizeof(Object); offset += line) {
        hwy::Prefetch(bytes + offset);
    }
    // An object that starts late in a line may end in one more.
    if (line - alignof(Object) + (sizeof(Object) - 1) % line >= line) {
        hwy::Prefetch(bytes + sizeof(Object) - 1);
    }
}

}  // namespace sightline
