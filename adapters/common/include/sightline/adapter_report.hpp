#pragma once

#include <cstdint>
#include <optional>

#include "sightline/result.hpp"

namespace sightline {

/// What an adapter did in the last frame.
struct AdapterReport {
    std::uint32_t offered = 0;     ///< The draws that the host's own culling left.
    std::uint32_t drawn = 0;       ///< Those that were kept.
    std::uint32_t left_alone = 0;  ///< Of those, the ones that the adapter does not understand.
    bool backed_off = false;       ///< Occlusion was suspended, since it saved too little.
    std::optional<Error> error{};  ///< Why nothing could be culled.
};

}  // namespace sightline
