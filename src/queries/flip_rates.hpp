#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace sightline::queries {

/// Ages go in octaves: 0, 1, 2 to 3, and so on.
inline constexpr std::uint32_t age_classes = 9;

inline std::uint32_t class_of(std::uint8_t age) noexcept {
    return static_cast<std::uint32_t>(std::bit_width(age));
}

inline std::uint8_t older(std::uint8_t age, std::uint32_t frames) noexcept {
    return static_cast<std::uint8_t>(std::min(age + frames, 255U));
}

/// The chance that a part changes between hidden and visible in one frame, by how long it has been
/// as it is. It is learnt from recent results, so it follows the scene and the camera's pace.
class FlipRates {
public:
    FlipRates() noexcept;

    /// A part of this age was, or was not, found changed after this many frames.
    void observe(std::uint8_t age, std::uint32_t frames, bool flipped) noexcept;

    /// Takes in what was observed, and forgets a little of the past.
    void update() noexcept;

    [[nodiscard]] float of(std::uint8_t age) const noexcept { return rates_[class_of(age)]; }

private:
    std::array<float, age_classes> flips_{};
    std::array<float, age_classes> frames_{};
    std::array<float, age_classes> rates_{};
};

}  // namespace sightline::queries
