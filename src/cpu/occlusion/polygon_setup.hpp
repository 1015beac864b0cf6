#pragma once

#include <cstdint>

#include "cpu/occlusion/depth_buffer.hpp"
#include "cpu/occlusion/placed_occluder.hpp"
#include "cpu/occlusion/screen_shapes.hpp"

namespace sightline {

/// Says which polygons are not worth drawing.
struct PolygonFilter {
    float least_pixels = 0;
    float least_width = 0;                   ///< Its area over its length, in pixels.
    const DepthBuffer* hidden_in = nullptr;  ///< Optional.
    /// One that is drawn is useful if it multiplies a pixel's nearness by more than this.
    float least_gain = 1;
    Detail detail = Detail::usual;
    /// Drops the backs of two-sided surfaces, which mostly lie behind their fronts.
    bool fronts_only = false;
};

/// Clips and projects one polygon of an occluder. `edges` has room for `ScreenPolygon::max_edges`.
/// Returns false if the host does not draw it, it covers no pixel, or the filter drops it.
bool set_up_polygon(const FrameView& frame, const PlacedOccluder& occluder, std::uint32_t index,
                    const PolygonFilter& filter, ScreenPolygon& polygon,
                    PolygonEdge* edges) noexcept;

}  // namespace sightline
