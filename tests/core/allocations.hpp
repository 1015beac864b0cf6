#pragma once

#include <cstddef>

// The tests replace the global operator new, to count its calls and to make it fail.

namespace sightline::test {

std::size_t allocations_so_far();

/// While it lives, every allocation after the first `allowed` throws `std::bad_alloc`.
class MemoryShortage {
public:
    explicit MemoryShortage(std::size_t allowed);
    ~MemoryShortage();
    MemoryShortage(const MemoryShortage&) = delete;
    MemoryShortage& operator=(const MemoryShortage&) = delete;
};

}  // namespace sightline::test
