#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "renderer/frame_plan.hpp"

namespace sightline::tools {

/// Brings one frame's lists and pictures back from the device.
class FrameReader {
public:
    /// Asks for the copies, after the frame's passes.
    void fetch(Backend& backend, const FramePlan& plan);

    /// Once the frame in that slot has finished.
    void read(Backend& backend, std::uint32_t slot, const FramePlan& plan, Frame& frame) const;

private:
    void read_lists(Backend& backend, std::uint32_t slot, Frame& frame) const;

    /// The culler's, by view and `DrawList`.
    std::vector<std::array<std::vector<BucketRange>, 4>> ranges_;
};

}  // namespace sightline::tools
