#include "cpu/occlusion/joints.hpp"

#include <algorithm>
#include <cmath>

namespace sightline {
namespace {

const PolygonEdge& after(const PolygonEdge& edge) {
    const ScreenPolygon& polygon = *edge.polygon;
    return &edge + 1 == polygon.edges + polygon.edge_count ? *polygon.edges : (&edge)[1];
}

/// A little wider than the crack, so that rounding leaves nothing between.
float seam_width(const PolygonEdge& edge, const PolygonEdge& other) {
    return (edge.inset + other.inset) * 1.125F;
}

/// The two surfaces meet on the edge, and part as their slopes differ.
float parting(const PolygonEdge& edge, const PolygonEdge& other) {
    const DepthPlane& own = edge.polygon->plane;
    const DepthPlane& theirs = other.polygon->plane;
    return seam_width(edge, other) *
           (std::abs(own.per_x - theirs.per_x) + std::abs(own.per_y - theirs.per_y));
}

}  // namespace

SeamedPolygon::SeamedPolygon(const ScreenPolygon& source, const EdgeTable& table) noexcept
    : polygon(source) {
    // Setting all of a polygon back by more of its nearness costs more than a second one does.
    constexpr float greatest_setback = 0x1p-7F;
    float setback = 0;
    const auto first = static_cast<std::uint32_t>(source.edges - table.edges);
    for (std::uint32_t index = first; index < first + source.edge_count; ++index) {
        if (table.partners[index] >= first) continue;
        const PolygonEdge& edge = table.edges[index];
        const PolygonEdge& other = table.edges[table.partners[index]];
        const float width = seam_width(edge, other);
        const float depth = parting(edge, other);
        const bool is_crease = !(depth <= source.farthest * greatest_setback);
        if (!is_crease) {
            setback = pick_max(setback, depth);
            polygon.farthest = pick_min(polygon.farthest, other.polygon->farthest);
        }
        const HalfPlane far_side = edge.inside.widened(width);
        const float top = pick_min(edge.inside.anchor_y, after(edge).inside.anchor_y);
        const float bottom = pick_max(edge.inside.anchor_y, after(edge).inside.anchor_y);
        all[is_crease ? all.size() - ++crease_count : seam_count++] = {
            &edge,
            &other,
            far_side,
            edge.inside.anchor_x(),
            far_side.anchor_x(),
            static_cast<int>(top - width),
            static_cast<int>(bottom + width)};
    }
    polygon.plane.nearness -= setback;
}

void fill_crease(const Seam& crease, Filler& filler) noexcept {
    const PolygonEdge& own = *crease.edge;
    const PolygonEdge& other = *crease.neighbours_edge;
    const float width = seam_width(own, other);
    ScreenPolygon& polygon = filler.polygon = *own.polygon;
    polygon.plane.nearness -= parting(own, other);
    polygon.farthest = pick_min(polygon.farthest, other.polygon->farthest);
    polygon.rect.top = std::max(polygon.rect.top, crease.top);
    polygon.rect.bottom = std::min(polygon.rect.bottom, crease.bottom);
    polygon.edges = filler.edges.data();
    polygon.edge_count = 0;
    for (const PolygonEdge* side : {&own, &other}) {
        for (const PolygonEdge& edge : std::span(side->polygon->edges, side->polygon->edge_count)) {
            PolygonEdge& copy = filler.edges[polygon.edge_count++] = edge;
            if (&edge == side) copy.inside = edge.inside.widened(width);
        }
    }
}

bool fill_corner(const PolygonEdge& edge, const EdgeTable& table, const PixelRect& screen,
                 Filler& filler) noexcept {
    constexpr std::size_t most_polygons = 16;
    const auto first = static_cast<std::uint32_t>(&edge - table.edges);
    std::array<const PolygonEdge*, most_polygons> arriving;
    std::size_t count = 0;
    for (std::uint32_t leaving = first; count == 0 || leaving != first; ++count) {
        const std::uint32_t partner = table.partners[leaving];
        if (count == most_polygons || partner >= first + ScreenPolygon::max_edges) return false;
        arriving[count] = &table.edges[partner];
        const PolygonEdge& next = after(*arriving[count]);
        leaving = static_cast<std::uint32_t>(&next - table.edges);
        if (leaving > first || !next.polygon->has_all_edges) return false;
    }

    const float x = edge.start_x;
    const float y = edge.inside.anchor_y;
    const float reach = edge.inset * patch_insets;
    const PixelRect rect{std::max(static_cast<int>(std::ceil(x - reach)), screen.left),
                         std::max(static_cast<int>(std::ceil(y - reach)), screen.top),
                         std::min(static_cast<int>(std::floor(x + reach)), screen.right),
                         std::min(static_cast<int>(std::floor(y + reach)), screen.bottom)};
    if (rect.left > rect.right || rect.top > rect.bottom) return false;

    const auto left = static_cast<float>(rect.left);
    const auto right = static_cast<float>(rect.right);
    const auto top = static_cast<float>(rect.top);
    const auto bottom = static_cast<float>(rect.bottom);
    std::uint16_t edges = 0;
    filler.edges[edges++] = {HalfPlane::inside(x, top - 0.5F, 1, 0, 0)};
    filler.edges[edges++] = {HalfPlane::inside(x, bottom + 0.5F, -1, 0, 0)};
    float nearness = HalfPlane::unbounded;
    for (const PolygonEdge* last : std::span(arriving).first(count)) {
        const ScreenPolygon& polygon = *last->polygon;
        const float least =
            polygon.plane.at(rect.left, rect.top) +
            polygon.plane.least_gain(rect.right - rect.left + 1, rect.bottom - rect.top + 1);
        nearness = std::min(nearness, std::max(least, polygon.farthest));
        for (const PolygonEdge* other = &after(after(*last)); other != last;
             other = &after(*other)) {
            const HalfPlane& half = other->inside;
            const auto [low, high] = std::minmax(
                {(top - half.anchor_y) * half.slope, (bottom - half.anchor_y) * half.slope});
            if (half.left + high < left && half.right + low > right) continue;
            if (edges == filler.edges.size()) return false;
            filler.edges[edges++] = *other;
        }
    }
    filler.polygon = {rect, {x, y, nearness, 0, 0}, nearness, nearness, edges, 0,
                      true, filler.edges.data()};
    return nearness > 0;
}

}  // namespace sightline
