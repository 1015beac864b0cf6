#pragma once

#include <cstdint>
#include <vector>

#include "cpu/occlusion/screen_shapes.hpp"

namespace sightline {

/// Pairs each polygon's edges with those of the polygons before it. Two polygons on the same side
/// of an edge, as at a silhouette, run along it the same way and are not paired.
class SeamFinder {
public:
    /// Takes this many polygons between two calls of `clear`.
    explicit SeamFinder(std::size_t max_polygons);

    /// Forgets all polygons, and the seams that they point to.
    void clear() noexcept;

    /// Gives the polygon its seams. It must stay where it is until the next `clear`.
    void add(ScreenPolygon& polygon) noexcept;

private:
    struct OpenEdge {
        std::uint64_t key;
        const ScreenPolygon* polygon;
        std::uint32_t edge;
        std::uint32_t next;  ///< In its chain, counting from 1.
    };

    std::uint32_t& chain_of(std::uint64_t key) noexcept;

    std::vector<std::uint32_t> chains_;
    std::vector<OpenEdge> open_edges_;
    std::vector<Seam> seams_;
};

}  // namespace sightline
