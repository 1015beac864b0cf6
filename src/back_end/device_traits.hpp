#pragma once

#include <tuple>

#include "sightline/plan.hpp"
#include "support/errors.hpp"

namespace sightline::back_end {

/// What the Vulkan and OpenGL back ends know of the host's device.
struct DeviceTraits : PlanHost {
    /// From a `VulkanHost` or an `OpenGlHost`. The back end narrows it to what the device has.
    template <typename Host>
    explicit DeviceTraits(const Host& host)
        : PlanHost{.limits = {.max_workgroups = host.max_workgroups},
                   .features = host.features,
                   .frames_in_flight = host.frames_in_flight,
                   .copies = true,
                   .clears = true} {}

    std::uint64_t binding_alignment = 4;  ///< Of an offset into a storage buffer.
};

/// Part of a buffer of the host's. It may have no buffer.
template <typename Handle>
struct HostRange {
    Handle buffer{};
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
};

/// What a view says of the depth that it is drawn into.
struct DepthClaims {
    std::uint32_t samples = 1;
    ClipConvention clip{};
};

/// The refusal of a view's depth image.
inline Error depth_lacks(std::size_t view, const char* need) {
    return bad_argument("the depth of view %zu needs %s; or turn the view's occlusion off", view,
                        need);
}

/// Follows an early phase that failed, perhaps before the culler heard of it. Otherwise the host's
/// `discard_frame` would take back the frame before, which is in flight.
inline void note_failed_start(PlanCuller& culler) noexcept {
    std::ignore = culler.plan_early({});  // Without a view it fails too, and changes nothing else.
}

}  // namespace sightline::back_end
