#pragma once

#include <cstdint>
#include <vector>

#include "sightline/check.hpp"

namespace sightline::check {

/// The first sample of each pixel of the host's picture.
struct HostDepths {
    /// Throws unless the picture is whole.
    explicit HostDepths(const DepthPicture& picture);

    [[nodiscard]] float at(std::uint32_t x, std::uint32_t y) const noexcept {
        return depths[std::size_t{y} * width + x];
    }

    [[nodiscard]] bool holds(const Viewport& viewport) const noexcept {
        return std::uint64_t{viewport.x} + viewport.width <= width &&
               std::uint64_t{viewport.y} + viewport.height <= height;
    }

    /// The pixels that differ from `background`, or all if there are none.
    [[nodiscard]] Viewport drawn_area(float background) const noexcept;

    std::vector<float> depths;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t samples = 0;  ///< 0 if unknown.
    double step = 0;            ///< Between the values of an integer format, or 0 for floats.
};

/// One way to take the host's depths as nearnesses.
struct DepthScale {
    DepthScale(const HostDepths& host, DepthRange range, bool greater_is_nearer) noexcept
        : reversed(greater_is_nearer),
          step(host.step),
          relative(greater_is_nearer && range == DepthRange::zero_to_one) {}

    [[nodiscard]] double nearness(float depth) const noexcept {
        return reversed ? depth : 1.0 - depth;
    }

    /// What one rounding of the host's does to a nearness.
    [[nodiscard]] double noise(double nearness) const noexcept {
        return step / 2 + (relative ? nearness : 1) * 0x1p-23;
    }

    /// What all of them together can.
    [[nodiscard]] double tolerance(double nearness) const noexcept {
        return step + (relative ? nearness : 1) * 0x1p-20;
    }

    bool reversed;
    double step;
    bool relative;
};

}  // namespace sightline::check
