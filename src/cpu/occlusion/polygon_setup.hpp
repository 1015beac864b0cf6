#pragma once

#include <cstdint>

#include "cpu/occlusion/depth_buffer.hpp"
#include "cpu/occlusion/placed_occluder.hpp"
#include "cpu/occlusion/screen_shapes.hpp"

namespace sightline {

/// Says which polygons are not worth drawing.
struct PolygonFilter {
    float least_pixels = 0;
    const DepthBuffer* hidden_in = nullptr;  ///< Optional.
    /// One that is drawn is useful if it multiplies a pixel's nearness by more than this.
    float least_gain = 1;
    Detail detail = Detail::usual;
};

/// Polygons share a seam only if their occluders have the same seed. Unless joints are sealed, that
/// takes the same transform, since a GPU rounds each on its own.
std::uint64_t joint_seed(const FrameView& frame, const PlacedOccluder& occluder) noexcept;

/// Clips and projects one polygon of an occluder. `edges`, and their `keys` for a `SeamFinder`,
/// have room for `ScreenPolygon::max_edges`. Returns false if the host does not draw it, it covers
/// no pixel, or the filter drops it.
bool set_up_polygon(const FrameView& frame, const PlacedOccluder& occluder, std::uint64_t seed,
                    std::uint32_t index, const PolygonFilter& filter, ScreenPolygon& polygon,
                    PolygonEdge* edges, std::uint64_t* keys) noexcept;

}  // namespace sightline
