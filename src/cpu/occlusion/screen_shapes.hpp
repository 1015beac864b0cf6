#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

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

    /// What lies at least `inset` pixels, along both axes, to one side of a line through (x, y):
    /// toward greater x if `side` is positive.
    static HalfPlane beside(float x, float y, float slope, float side, float inset) noexcept {
        const float shift = inset * (1 + std::abs(slope));
        const float open_end = std::copysign(unbounded, side);
        return {y, slope, std::min(x + shift, open_end), std::max(x - shift, open_end)};
    }

    /// For the line through (x, y) in the direction (dx, dy), the side that (-dy, dx) points to.
    static HalfPlane inside(float x, float y, float dx, float dy, float inset) noexcept {
        const float rise = at_least_tilted(dy, dx);
        return beside(x, y, dx / rise, -rise, inset);
    }

    /// Gives a level line a rise that is immeasurable across the screen, and so a finite slope.
    template <typename Real>
    static Real at_least_tilted(Real rise, Real run) noexcept {
        return std::copysign(std::max(std::abs(rise), std::abs(run) * Real{0x1p-32}), rise);
    }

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
        return std::max(per_x, 0.0F) * static_cast<float>(width - 1) +
               std::max(per_y, 0.0F) * static_cast<float>(height - 1);
    }
    [[nodiscard]] float least_gain(int width, int height) const noexcept {
        return std::min(per_x, 0.0F) * static_cast<float>(width - 1) +
               std::min(per_y, 0.0F) * static_cast<float>(height - 1);
    }
};

struct ScreenPolygon;

struct PolygonEdge {
    HalfPlane inside;  ///< Drawn in by `inset`.
    /// Names the two ends in the world. The same edge, run the other way, has the negated key. It
    /// is 0 for an edge that clipping made.
    std::uint64_t key;
    float inset;  ///< How far the host's edge may lie from ours, plus the reach of its samples.
    float end_y;  ///< It starts at `inside.anchor_y`.
};

/// The strip that insets leave between two polygons with a common edge. The host's rasteriser
/// leaves no gap there, so a pixel of the strip is covered if it is inside all their other edges.
struct Seam {
    const PolygonEdge* edge;
    const ScreenPolygon* neighbour;
    const PolygonEdge* neighbours_edge;
    HalfPlane far_side;  ///< `edge`, moved across the strip.
    int top, bottom;
};

/// A convex occluder. The host covers every sample of the pixels inside all its edges, at no less
/// than the nearness of `plane` and of `farthest`.
struct ScreenPolygon {
    static constexpr std::uint32_t max_edges = 12;

    PixelRect rect;
    DepthPlane plane;
    float nearest, farthest;
    std::uint16_t edge_count, seam_count;
    const PolygonEdge* edges;
    const Seam* seams;
};

/// Starts loading its first edges and seams, which is all of them for most.
inline void prefetch_outline(const ScreenPolygon& polygon) noexcept {
    for (const int edge : {0, 2, polygon.edge_count - 1}) prefetch(polygon.edges[edge]);
    if (polygon.seam_count != 0) prefetch(*polygon.seams);
}

/// An occludee's outline and the faces that look at the eye. Nothing of it is outside one of the
/// edges, or nearer than one of the planes.
struct BoxFaces {
    std::array<HalfPlane, 6> edges;
    std::array<DepthPlane, 3> planes;
    int edge_count, plane_count;
};

}  // namespace sightline
