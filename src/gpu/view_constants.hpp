#pragma once

#include "geometry/view_setup.hpp"
#include "gpu/shaders/layout.h"

// A View, as the shaders take it.
namespace sightline::gpu {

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

/// For boxes relative to a point that is `shift` from the origin that `to_screen` was made for.
Lens lens_of(const glm::dmat4& to_screen, const glm::dvec3& shift = glm::dvec3(0));

/// All but the flags and fields that depend on other frames and views.
ViewRow view_row(const View& view, const ViewSetup& setup);

DepthConstants depth_constants(const View& view, const ViewSetup& setup, const DepthSource& source,
                               uint first_cell);

}  // namespace sightline::gpu
