#pragma once

#include <cstdint>

namespace sightline::gpu {

/// Decides, from the counts of earlier frames, whether a view runs some test in this one. While the
/// test does not pay, it is only tried now and then, and soon after the view has plainly changed.
class BackOff {
public:
    /// Once for each frame.
    bool should_test();

    /// Of a frame that ran the test: whether that saved more than it cost.
    void observe_test(bool paid, std::uint32_t in_frustum);

    /// Of a frame that did not.
    void observe_rest(std::uint32_t in_frustum);

private:
    std::uint32_t poor_tests_ = 0;  // In a row.
    std::uint32_t rest_ = 0;        // Frames between tests. 0 while every frame tests.
    std::uint32_t rested_ = 0;
    std::uint32_t tested_in_frustum_ = 0;
};

}  // namespace sightline::gpu
