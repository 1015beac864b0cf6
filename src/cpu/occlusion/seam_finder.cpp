#include "cpu/occlusion/seam_finder.hpp"

#include <algorithm>
#include <cmath>

namespace sightline {
namespace {

constexpr int chain_bits = 13;

/// A neighbour that is seen almost edge on would push all of the polygon back by more than this
/// share of its nearness, which costs more than the seam gains.
constexpr float greatest_setback = 0x1p-9F;

}  // namespace

SeamFinder::SeamFinder(std::size_t max_polygons) : chains_(std::size_t{1} << chain_bits) {
    open_edges_.reserve(max_polygons * ScreenPolygon::max_edges);
    seams_.reserve(max_polygons * ScreenPolygon::max_edges / 2);
}

void SeamFinder::clear() noexcept {
    if (!open_edges_.empty()) std::fill(chains_.begin(), chains_.end(), 0);
    open_edges_.clear();
    seams_.clear();
}

std::uint32_t& SeamFinder::chain_of(std::uint64_t key) noexcept {
    return chains_[std::min(key, 0 - key) % (std::size_t{1} << chain_bits)];
}

void SeamFinder::add(ScreenPolygon& polygon) noexcept {
    polygon.seams = seams_.data() + seams_.size();
    float setback = 0;
    float widest = 0;
    for (std::uint32_t index = 0; index < polygon.edge_count; ++index) {
        const PolygonEdge& edge = polygon.edges[index];
        if (edge.key == 0) continue;
        std::uint32_t& chain = chain_of(edge.key);
        std::uint32_t* link = &chain;
        while (*link != 0 && open_edges_[*link - 1].key != 0 - edge.key) {
            link = &open_edges_[*link - 1].next;
        }
        if (*link == 0) {
            open_edges_.push_back({edge.key, &polygon, index, chain});
            chain = static_cast<std::uint32_t>(open_edges_.size());
            continue;
        }

        const OpenEdge& other = open_edges_[*link - 1];
        const PolygonEdge& other_edge = other.polygon->edges[other.edge];
        // A little wider than the strip, so that rounding leaves nothing between.
        const float width = (edge.inset + other_edge.inset) * 1.125F;
        // The two surfaces meet on the edge, and part as their slopes differ.
        const float parting = width * (std::abs(polygon.plane.per_x - other.polygon->plane.per_x) +
                                       std::abs(polygon.plane.per_y - other.polygon->plane.per_y));
        if (!(parting <= polygon.farthest * greatest_setback)) continue;
        setback = std::max(setback, parting);
        widest = std::max(widest, width);

        const auto [top, bottom] = std::minmax(edge.inside.anchor_y, edge.end_y);
        seams_.push_back({&edge, other.polygon, &other_edge, edge.inside.widened(width),
                          static_cast<int>(top - width), static_cast<int>(bottom + width)});
        ++polygon.seam_count;
        *link = other.next;
    }
    polygon.plane.nearness -= setback;
    polygon.farthest -=
        setback + widest * (std::abs(polygon.plane.per_x) + std::abs(polygon.plane.per_y));
}

}  // namespace sightline
