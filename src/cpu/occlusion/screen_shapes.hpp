#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "support/min_max.hpp"
#include "support/prefetch.hpp"

/// What the kernels draw and test. Pixel centres lie at whole coordinates.
namespace sightline {

/// Pixels from the first to the last, inclusive.
struct PixelRect {
    int left, top, right, bottom;
};

/// A half-plane. In row y it keeps the x from `left + shift` to `right + shift`, where
/// `shift = (y - anchor_y) * slope`. One of the two is `unbounded`.
struct HalfPlane {
    static constexpr float unbounded = 1e30F;

    float anchor_y, slope, left, right;

    /// What lies at least `inset` pixels, along both axes, to one side of the line through (x, y)
    /// in the direction (dx, dy): the side that (-dy, dx) points to.
    static HalfPlane inside(float x, float y, float dx, float dy, float inset) noexcept {
        // A level line gets a rise that is immeasurable across the screen, and so a finite slope.
        const float rise = std::copysign(pick_max(std::abs(dy), std::abs(dx) * 0x1p-32F), dy);
        const float slope = dx / rise;
        const float shift = inset * (1 + std::abs(slope));
        const float open_end = std::copysign(unbounded, -rise);
        return {y, slope, pick_min(x + shift, open_end), pick_max(x - shift, open_end)};
    }

    [[nodiscard]] float anchor_x() const noexcept { return right == unbounded ? left : right; }

    [[nodiscard]] HalfPlane widened(float pixels) const noexcept {
        const float shift = pixels * (1 + std::abs(slope));
        return {anchor_y, slope, left - shift, right + shift};
    }
};

/// Nearness across the screen. It is anchored close to where it is used, to keep its precision.
struct DepthPlane {
    float anchor_x, anchor_y, nearness, per_x, per_y;

    [[nodiscard]] float at(int x, int y) const noexcept {
        return nearness + per_x * (static_cast<float>(x) - anchor_x) +
               per_y * (static_cast<float>(y) - anchor_y);
    }

    /// The most and the least that it gains from the first pixel of a rectangle to any other.
    [[nodiscard]] float greatest_gain(int width, int height) const noexcept {
        return ((per_x + std::abs(per_x)) * static_cast<float>(width - 1) +
                (per_y + std::abs(per_y)) * static_cast<float>(height - 1)) /
               2;
    }
    [[nodiscard]] float least_gain(int width, int height) const noexcept {
        return ((per_x - std::abs(per_x)) * static_cast<float>(width - 1) +
                (per_y - std::abs(per_y)) * static_cast<float>(height - 1)) /
               2;
    }
};

struct ScreenPolygon;

/// Each edge of a polygon starts where the one before it ends.
struct PolygonEdge {
    HalfPlane inside;  ///< Drawn in by `inset`.
    float inset;    ///< How far the host's edge may lie from ours, plus the reach of its samples.
    float start_x;  ///< With `inside.anchor_y`.
    const ScreenPolygon* polygon;
};

/// The band that insets leave between two polygons with a common edge. The host's rasteriser
/// leaves no gap there, so a pixel of the band is covered if it is inside all their other edges.
struct Seam {
    const PolygonEdge* edge;
    const PolygonEdge* neighbours_edge;
    HalfPlane far_side;      ///< `edge`, moved across the band.
    float inner_x, outer_x;  ///< Where those two cross the row in which they are anchored.
    int top, bottom;
};

/// A convex occluder. The host covers every sample of the pixels inside all its edges, at no less
/// than the nearness of `plane` and of `farthest`.
struct ScreenPolygon {
    static constexpr std::uint32_t max_edges = 12;

    PixelRect rect;
    DepthPlane plane;
    float nearest, farthest;
    std::uint16_t edge_count;
    /// A bit for each edge whose start may leave a pixel open. See `joints.hpp`.
    std::uint16_t doubtful_corners;
    bool has_all_edges;  ///< With one left out, its two neighbours would seem to share a corner.
    const PolygonEdge* edges;
};

/// Starts loading its first edges, which is all of them for most.
inline void prefetch_outline(const ScreenPolygon& polygon) noexcept {
    for (const int edge : {0, 2, polygon.edge_count - 1}) prefetch(polygon.edges[edge]);
}

}  // namespace sightline
