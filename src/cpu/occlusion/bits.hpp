#pragma once

#include <cstring>

namespace sightline {

/// `std::bit_cast`, which some standard libraries for WebAssembly still lack.
template <typename To, typename From>
To bits_as(const From& from) noexcept {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

}  // namespace sightline
