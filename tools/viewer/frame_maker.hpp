#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "renderer/host_culler.hpp"
#include "renderer/renderer.hpp"
#include "viewer/snapshot.hpp"

namespace sightline::viewer {

/// Answers requests with the reference renderer. Make it and use it on one thread, which must not
/// be the window's.
class FrameMaker {
public:
    /// Opens a device for each API that the machine has.
    explicit FrameMaker(const cli::Options& options);

    /// Empty if the method can run.
    [[nodiscard]] std::string why_unavailable(tools::Method method) const;

    /// Without `cull`, the request must have `outside`, and the last one's `culling`. After it has
    /// thrown it can be asked again.
    std::shared_ptr<const Snapshot> make(Request request, bool cull);

private:
    struct OpenedDevice {
        std::unique_ptr<tools::Device> device;
        std::string why_not;
    };

    /// What lives as long as one Setup.
    struct Rig {
        Rig(const Setup& wanted, const tools::Device& device);

        Setup setup;
        tools::Renderer renderer;
        tools::HostCuller frustum;  ///< Only to count what occlusion saves.
        Explainer explainer;
        bool explainer_is_current = false;
        std::uint32_t hierarchy_levels;
        std::shared_ptr<const Snapshot> last;
    };

    [[nodiscard]] const OpenedDevice& device_for(tools::Method method) const;

    std::array<OpenedDevice, 2> devices_;  ///< By `tools::Api`.
    DebugLines lines_;
    std::unique_ptr<Rig> rig_;
};

}  // namespace sightline::viewer
