#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>

namespace sightline::gpu {

struct Span {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// Hands out runs of numbers by best fit, and joins those that come back.
class SpanAllocator {
public:
    /// Throws an `Error` once they would not fit in 31 bits.
    Span allocate(std::uint64_t count);

    /// Leaves `span` empty.
    void release(Span& span);

    /// Past the last number in use.
    [[nodiscard]] std::uint32_t end() const { return end_; }

private:
    void add_gap(Span gap);
    void remove_gap(Span gap);

    std::uint32_t end_ = 0;
    std::map<std::uint32_t, std::uint32_t> gaps_;                // From the first to the count.
    std::set<std::pair<std::uint32_t, std::uint32_t>> by_size_;  // The count, then the first.
};

}  // namespace sightline::gpu
