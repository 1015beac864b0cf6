#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "cpu/occlusion/demand_map.hpp"
#include "cpu/occlusion/depth_buffer.hpp"
#include "cpu/occlusion/joints.hpp"
#include "cpu/occlusion/screen_space.hpp"

/// The SIMD work on a depth buffer. Every target gives the same bits: none fuses a multiplication
/// with an addition or approximates a division.
namespace sightline {

/// Strips, from `first` up to `end`. Threads may draw different bands at once.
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

/// Draws the polygons in order, best the nearest first. Sets each one's bit of `improved` to
/// whether it multiplied the nearness of some pixel of the band by more than `least_gain`.
void draw_polygons(DepthBuffer& buffer, std::span<const QueuedPolygon> polygons,
                   const EdgeTable& table, Band band, float least_gain,
                   std::uint64_t* improved) noexcept;

/// Whether all blocks that the rectangle touches are nearer than `nearest`.
bool hides_rect(const DepthBuffer& buffer, const PixelRect& rect, float nearest) noexcept;

/// Axis-aligned boxes by axis, in arrays that are aligned and padded to `max_lanes`, and how to
/// project them.
struct BoxGroup {
    std::array<const float*, 3> centres;
    std::array<const float*, 3> halves;
    glm::mat4 to_screen;  ///< From the boxes' own origin.
    /// A box grows by `padding + relative_padding * (its distance from that origin)`.
    float padding, relative_padding;
    float reach_pixels;  ///< Its rectangle grows by this,
    float depth_step;    ///< and its nearness by this.
};

/// Where the boxes of a group lie on screen. One that reaches behind the eye fills the viewport.
struct ScreenBoxes {
    static constexpr int size = 64;

    alignas(64) std::array<std::int32_t, size> left, top, right, bottom;
    alignas(64) std::array<float, size> nearest;
    alignas(64) std::array<float, size> least_w;  ///< 0 if it reaches behind the eye.

    [[nodiscard]] PixelRect rect(std::uint32_t lane) const noexcept {
        return {left[lane], top[lane], right[lane], bottom[lane]};
    }
};

/// Projects the boxes of `lanes`, and returns those whose rectangle is not hidden.
std::uint64_t cull_rects(const DepthBuffer& buffer, const BoxGroup& group, std::uint64_t lanes,
                         ScreenBoxes& boxes) noexcept;

/// Oriented boxes relative to the view's origin, with what `cull_rects` found for them. They are
/// padded with zeros to a multiple of `max_lanes`.
struct alignas(64) Occludees {
    using Values = std::array<float, ScreenBoxes::size>;

    std::array<std::array<Values, 3>, 4> vectors;  ///< The centre, then the half axes.
    Values slack;          ///< How far outside its box the host may draw, in world units
    Values margin_pixels;  ///< and in pixels.
    Values left, top, right, bottom, nearest;
    int count = 0;

    [[nodiscard]] PixelRect rect(int index) const noexcept {
        return {static_cast<int>(left[index]), static_cast<int>(top[index]),
                static_cast<int>(right[index]), static_cast<int>(bottom[index])};
    }
};

/// A bit for each box that is behind a polygon at every pixel of its outline.
std::uint64_t hidden_boxes(const DepthBuffer& buffer, const ScreenSpace& screen,
                           const Occludees& boxes) noexcept;

/// Asks which of a placed mesh's first `count` polygons are worth a trial.
struct PolygonQuery {
    const float* sketches;  ///< As in `OccluderMesh`.
    std::size_t stride;
    std::uint32_t count;

    std::array<glm::vec4, 4> rows;  ///< From the mesh's space to x, y, n and w.
    /// A polygon covers `dot(normal, facing.xyz + facing.w * centre) / w^3` pixels, by weight.
    glm::vec4 facing;
    bool either_side;
    float w_gain, pixel_gain, pixels_per_unit;  ///< As in `ScreenSpace`, for the mesh's units.

    float large_pixels;  ///< With more pixels, a polygon is tried wherever it is.
    /// With more than these, it is tried if they times the instances behind it pass `least_worth`.
    float least_pixels;
    float least_worth;
    float least_gain;
    const DemandMap* demand;
};

/// Writes a bit for each polygon.
void choose_polygons(const DepthBuffer& buffer, const PolygonQuery& query,
                     std::uint64_t* chosen) noexcept;

}  // namespace sightline
