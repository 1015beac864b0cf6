#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace sightline {

/// Makes sure that appending this many cannot fail, at amortised constant cost.
template <typename Element>
void make_room(std::vector<Element>& vector, std::size_t more) {
    const std::size_t needed = vector.size() + more;
    if (needed > vector.capacity()) vector.reserve(std::max(needed, 2 * vector.capacity()));
}

/// Empties the vector and gives back its memory.
template <typename Element>
void release(std::vector<Element>& vector) noexcept {
    std::vector<Element>().swap(vector);
}

template <typename... Elements>
std::size_t bytes_of(const std::vector<Elements>&... vectors) noexcept {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may well be pointers.
    return ((vectors.capacity() * sizeof(Elements)) + ...);
}

}  // namespace sightline
