#pragma once

#include <cstdint>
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

/// A float that is not negative in 16 bits, rounded up. They keep its order.
inline std::uint16_t upper_half(float value) noexcept {
    return static_cast<std::uint16_t>((bits_as<std::uint32_t>(value) + 0xFFFF) >> 16);
}

inline float from_upper_half(std::uint16_t half) noexcept {
    return bits_as<float>(std::uint32_t{half} << 16);
}

}  // namespace sightline
