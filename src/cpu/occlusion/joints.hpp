#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "cpu/occlusion/screen_shapes.hpp"

/// Drawing edges in opens a crack between any two polygons, which the host's rasteriser does not.
/// These close it again. All rest on one fact: where some polygons' common edges cancel, a sample
/// inside all their other edges is wound round at least once, however their corners are snapped, so
/// one of their triangles covers it.
namespace sightline {

/// The edges of a view's polygons, and for each the one that runs the other way, if any. Of the
/// polygons that meet at a joint, the one with the last edge closes it.
struct EdgeTable {
    const PolygonEdge* edges;
    const std::uint32_t* partners;
};

/// A patch reaches this many insets from its corner, which closes angles down to about 20 degrees.
inline constexpr float patch_insets = 8;

/// A polygon that only closes a joint.
struct Filler {
    ScreenPolygon polygon;
    std::array<PolygonEdge, std::size_t{2} * ScreenPolygon::max_edges> edges;
};

/// A polygon with the seams that it closes.
struct SeamedPolygon {
    /// Sets the polygon back so that its depth holds in its seams.
    SeamedPolygon(const ScreenPolygon& source, const EdgeTable& table) noexcept;

    [[nodiscard]] std::span<const Seam> seams() const noexcept { return {all.data(), seam_count}; }

    /// Seams whose two sides part so steeply in depth that each is drawn as a polygon of its own.
    [[nodiscard]] std::span<const Seam> creases() const noexcept {
        return std::span(all).last(crease_count);
    }

    ScreenPolygon polygon;
    std::array<Seam, ScreenPolygon::max_edges> all;
    std::size_t seam_count = 0;
    std::size_t crease_count = 0;
};

void fill_crease(const Seam& crease, Filler& filler) noexcept;

/// Seams leave open the pixels around a vertex. This covers them at the start of an edge, if
/// polygons go all the way round it, and returns whether they do.
bool fill_corner(const PolygonEdge& edge, const EdgeTable& table, const PixelRect& screen,
                 Filler& filler) noexcept;

}  // namespace sightline
