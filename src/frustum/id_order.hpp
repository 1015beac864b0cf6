#pragma once

#include <cstddef>

#include "frustum/traversal.hpp"

namespace sightline {

/// The room that a list needs for `sort_ids`, if it may hold this many.
inline constexpr std::size_t room_to_sort(std::size_t ids) noexcept {
    return 2 * (ids + leaf_size);
}

/// Puts the ids in ascending order: through a bitmap where they are dense and distinct, and by a
/// radix sort otherwise.
void sort_ids(const IdList& list) noexcept;

}  // namespace sightline
