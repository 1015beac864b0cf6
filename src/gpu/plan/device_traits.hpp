#pragma once

#include "gpu/plan/plan.hpp"
#include "sightline/gpu.hpp"
#include "sightline/view.hpp"
#include "support/errors.hpp"

namespace sightline::gpu {

/// What every back end knows of the host's device.
struct DeviceTraits {
    static constexpr std::uint32_t max_frames_in_flight = 16;

    /// From a `VulkanHost` or an `OpenGlHost`. The back end narrows it to what the device has.
    template <typename Host>
    explicit DeviceTraits(const Host& host)
        : frames_in_flight(host.frames_in_flight),
          features(host.features),
          limits{.max_workgroups = host.max_workgroups} {
        if (frames_in_flight == 0 || frames_in_flight > max_frames_in_flight ||
            host.max_workgroups == 0) {
            throw make_error(ErrorCode::invalid_argument,
                             "frames_in_flight must be from 1 to %u, and max_workgroups at least 1",
                             max_frames_in_flight);
        }
        features.draw_count = features.draw_count && features.multi_draw && features.first_instance;
    }

    std::uint32_t frames_in_flight;
    GpuFeatures features;  ///< Those that can be used.
    DeviceLimits limits;
    std::uint64_t binding_alignment = 4;  ///< Of an offset into a storage buffer.
    std::uint32_t max_draws = ~0U;        ///< In one multi-draw.
};

/// Part of a buffer of the host's. It may have no buffer.
template <typename Handle>
struct HostRange {
    Handle buffer{};
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
};

/// Of the host's depth image: how coarsely it rounds.
enum class DepthBits : std::uint8_t { unorm16, unorm24, float32 };

struct DepthSource {
    DepthBits bits = DepthBits::float32;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Views with the same number, unless it is 0, read the same image, and can share dispatches.
    std::uint64_t image = 0;
    std::uint32_t samples = 1;
    /// For a view that does not state its own.
    DepthRange range = DepthRange::unstated;
    /// What the ends of the range are stored as: OpenGL's `glDepthRange`.
    std::array<float, 2> window{0, 1};
};

/// What a view says of the depth that it is drawn into.
struct DepthClaims {
    std::uint32_t samples = 1;
    ClipConvention clip{};
};

/// The refusal of a view's depth image.
inline Error depth_lacks(std::size_t view, const char* need) {
    return make_error(ErrorCode::invalid_argument,
                      "the depth of view %zu needs %s; or turn the view's occlusion off", view,
                      need);
}

}  // namespace sightline::gpu
