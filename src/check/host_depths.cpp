#include "check/host_depths.hpp"

#include <algorithm>
#include <cmath>

#include "support/errors.hpp"

namespace sightline::check {
namespace {

constexpr double greatest16 = 0xffff;
constexpr double greatest24 = 0xffffff;

/// Floats that were read back from an integer format still lie on its steps.
double step_of(const std::vector<float>& depths) noexcept {
    for (const double greatest : {greatest16, greatest24}) {
        const auto on_step = [&](double depth) {
            return std::abs(depth - std::round(depth * greatest) / greatest) <= depth * 0x1p-22;
        };
        if (std::ranges::all_of(depths, on_step)) return 1 / greatest;
    }
    return 0;
}

}  // namespace

HostDepths::HostDepths(const DepthPicture& picture)
    : width(picture.width), height(picture.height), samples(picture.samples) {
    if (std::max(width, height) > limits::pixels) {
        throw make_error(ErrorCode::limit, "a picture of %ux%u is past the limit of %u a side",
                         width, height, limits::pixels);
    }
    const std::size_t count =
        picture.depths.size() + picture.depths16.size() + picture.depths24.size();
    if (count !=
        std::max({picture.depths.size(), picture.depths16.size(), picture.depths24.size()})) {
        throw Error(ErrorCode::invalid_argument, "set only one of depths, depths16 and depths24");
    }
    const std::size_t pixels = std::size_t{width} * height;
    if (pixels == 0 || (count != pixels && (samples == 0 || count != pixels * samples))) {
        throw bad_argument(
            "the picture has %llu depths for %ux%u pixels and %u samples: give its width and "
            "height, and a depth for each pixel or for each sample",
            static_cast<unsigned long long>(count), width, height, samples);
    }

    depths.resize(pixels);
    const std::size_t stride = count / pixels;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
        const std::size_t at = pixel * stride;
        const double depth = !picture.depths.empty() ? picture.depths[at]
                             : !picture.depths16.empty()
                                 ? picture.depths16[at] / greatest16
                                 : (picture.depths24[at] & 0xffffff) / greatest24;
        if (!(depth >= 0 && depth <= 1)) {
            throw bad_argument(
                "the depth of pixel %u, %u is %g: pass the depth buffer's own values, from 0 to 1",
                static_cast<unsigned>(pixel % width), static_cast<unsigned>(pixel / width), depth);
        }
        depths[pixel] = static_cast<float>(depth);
    }
    step = step_of(depths);
}

Viewport HostDepths::drawn_area(float background) const noexcept {
    std::uint32_t left = width;
    std::uint32_t right = 0;
    std::uint32_t first = height;
    std::uint32_t last = 0;
    for (std::uint32_t y = 0; y < height; ++y) {
        for (std::uint32_t x = 0; x < width; ++x) {
            if (at(x, y) == background) continue;
            left = std::min(left, x);
            right = std::max(right, x);
            first = std::min(first, y);
            last = y;
        }
    }
    if (left == width) return {0, 0, width, height};
    return {left, first, right - left + 1, last - first + 1};
}

}  // namespace sightline::check
