#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "support/errors.hpp"

namespace sightline {

/// How many vertices a host's array holds. The last need not be padded to the stride.
inline Result<std::size_t> count_vertices(std::span<const float> floats,
                                          std::uint32_t stride) noexcept {
    if (stride < 3) {
        return make_error(ErrorCode::invalid_argument,
                          "a stride of %u floats has no room for x, y and z", stride);
    }
    const std::size_t rest = floats.size() % stride;
    if (rest == 1 || rest == 2) {
        return make_error(ErrorCode::invalid_argument, "%zu floats end within a position",
                          floats.size());
    }
    return floats.size() / stride + (rest > 0 ? 1 : 0);
}

}  // namespace sightline
