#pragma once

#include <cstdint>

namespace sightline::gpu {

/// Decides, from the counts of earlier frames, whether a view tests occlusion in this one. While
/// that does not pay, it is only tried now and then, and whenever the view has plainly changed.
class BackOff {
public:
    /// Once for each frame.
    bool should_occlude();

    /// Of a frame that tested occlusion. `hidden_triangles` allows for the cost of an instance.
    void observe_test(double hidden_triangles, std::uint32_t in_frustum, std::uint64_t pixels);

    /// Of a frame that did not.
    void observe_rest(std::uint32_t in_frustum);

private:
    std::uint32_t poor_tests_ = 0;  // In a row.
    std::uint32_t rest_ = 0;        // Frames between tests. 0 while every frame tests.
    std::uint32_t rested_ = 0;
    std::uint32_t tested_in_frustum_ = 0;
};

}  // namespace sightline::gpu
