#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "cpu/occlusion/depth_buffer.hpp"
#include "cpu/occlusion/screen_shapes.hpp"

/// The SIMD work on a depth buffer. Every target gives the same bits: none fuses a multiplication
/// with an addition or approximates a division.
namespace sightline {

/// Rows of blocks, from `first` up to `end`. Threads may draw different bands at once.
struct Band {
    int first, end;

    [[nodiscard]] Band within(Band other) const noexcept {
        return {std::max(first, other.first), std::min(end, other.end)};
    }
    [[nodiscard]] bool empty() const noexcept { return first >= end; }
};

/// With its rows at hand, so that a thread need not load the polygons of other bands.
struct QueuedPolygon {
    const ScreenPolygon* polygon;
    Band rows;
};

/// Draws the polygons in order, best the nearest first. Sets each one's entry of `improved` to
/// whether it multiplied the nearness of some pixel of the band by more than `least_gain`.
void draw_polygons(DepthBuffer& buffer, std::span<const QueuedPolygon> polygons, Band band,
                   float least_gain, std::uint8_t* improved) noexcept;

/// Whether all tiles that the rectangle touches are nearer than `nearest`.
bool hides_rect(const DepthBuffer& buffer, const PixelRect& rect, float nearest) noexcept;

/// Whether each pixel inside both the rectangle and the outline is nearer than the box there.
bool hides_faces(const DepthBuffer& buffer, const PixelRect& rect, float nearest,
                 const BoxFaces& faces) noexcept;

/// Axis-aligned boxes by axis, in arrays that are aligned and padded to `max_lanes`, and how to
/// project them.
struct BoxGroup {
    std::array<const float*, 3> centres;
    std::array<const float*, 3> halves;
    std::array<std::array<float, 4>, 4> to_screen;  ///< By column, from the boxes' own origin.
    /// A box grows by `padding + relative_padding * (its distance from that origin)`.
    float padding, relative_padding;
    float reach_pixels;  ///< Its rectangle grows by this,
    float depth_step;    ///< and its nearness by this.
};

/// Where the boxes of a group lie on screen. One that reaches behind the eye fills the viewport.
struct ScreenBoxes {
    static constexpr int size = 64;

    alignas(32) std::array<std::int32_t, size> left, top, right, bottom, centre_x, centre_y;
    alignas(32) std::array<float, size> nearest, centre_nearness;
    alignas(32) std::array<float, size> least_w;  ///< 0 or less if it reaches behind the eye.

    [[nodiscard]] PixelRect rect(std::uint32_t lane) const noexcept {
        return {left[lane], top[lane], right[lane], bottom[lane]};
    }
};

/// Projects the boxes of `lanes`, and returns those whose rectangle is not hidden.
std::uint64_t cull_rects(const DepthBuffer& buffer, const BoxGroup& group, std::uint64_t lanes,
                         ScreenBoxes& boxes) noexcept;

}  // namespace sightline
