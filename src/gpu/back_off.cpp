#include "gpu/back_off.hpp"

#include <algorithm>

namespace sightline::gpu {
namespace {

// After a cut, one frame hides nothing, and it can take the next to find the occluders.
constexpr std::uint32_t poor_tests_to_rest = 4;

constexpr std::uint32_t shortest_rest = 4;
constexpr std::uint32_t longest_rest = 24;

}  // namespace

bool BackOff::should_test() {
    if (rested_ < rest_) {
        ++rested_;
        return false;
    }
    rested_ = 0;
    return true;
}

void BackOff::observe_test(bool paid, std::uint32_t in_frustum) {
    tested_in_frustum_ = in_frustum;
    if (paid) {
        poor_tests_ = rest_ = 0;
    } else if (++poor_tests_ >= poor_tests_to_rest) {
        rest_ = std::clamp(rest_ * 2, shortest_rest, longest_rest);
    }
}

void BackOff::observe_rest(std::uint32_t in_frustum) {
    const std::uint32_t change =
        std::max(in_frustum, tested_in_frustum_) - std::min(in_frustum, tested_in_frustum_);
    if (change > tested_in_frustum_ / 4 + 4) {
        rest_ = std::min(rest_, shortest_rest);
        tested_in_frustum_ = in_frustum;
    }
}

}  // namespace sightline::gpu
