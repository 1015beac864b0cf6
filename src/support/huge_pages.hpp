#pragma once

#include <cstddef>
#include <vector>

namespace sightline {

/// Tells the system that this memory of ours, not yet touched, will be read at random. On Linux,
/// large blocks then get huge pages, which spares most page faults and misses in the TLB.
void prefer_huge_pages(void* start, std::size_t bytes) noexcept;

/// `reserve`, for an array that may be large.
template <typename Element>
void reserve_large(std::vector<Element>& vector, std::size_t capacity) {
    if (capacity <= vector.capacity()) return;
    std::vector<Element> larger;
    larger.reserve(capacity);
    prefer_huge_pages(larger.data(), capacity * sizeof(Element));
    larger.assign(vector.begin(), vector.end());
    vector.swap(larger);
}

}  // namespace sightline
