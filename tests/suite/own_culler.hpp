#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "renderer/renderer.hpp"

namespace sightline::tests {

/// What a late phase is given for each view.
enum class GivenDepth : std::uint8_t {
    missing,
    unusable,  ///< Vulkan cannot sample it, and OpenGL finds colour in it.
    wall,      ///< What `camera()` has after drawing a wall 10 m away.
};

/// A GPU culler of either API, for calls that the reference renderer never makes. One frame is in
/// flight, so a report is of the frame before.
class OwnCuller {
public:
    static std::unique_ptr<OwnCuller> create(const tools::Device& device, tools::Stage& stage,
                                             const tools::RendererOptions& options);
    virtual ~OwnCuller() = default;

    virtual void early(std::span<const View> views) = 0;
    /// Ends the frame and waits for it, or returns the error's message.
    virtual std::string late(GivenDepth depth) = 0;
    [[nodiscard]] virtual GpuReport report() const = 0;
};

}  // namespace sightline::tests
