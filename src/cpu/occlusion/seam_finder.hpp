#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace sightline {

/// Pairs each edge with one that runs between the same two points the other way. Two polygons on
/// the same side of an edge, as at a silhouette, run along it the same way and are not paired.
class SeamFinder {
public:
    static constexpr std::uint32_t unpaired = ~0U;

    /// Edges are numbered below this.
    explicit SeamFinder(std::size_t edge_count);

    /// Forgets all edges.
    void clear() noexcept;

    /// Takes the edges from `first` on, which is past all earlier ones. A key names the two ends of
    /// an edge, and is negated for the other way. 0 pairs with nothing.
    void add(std::uint32_t first, std::span<const std::uint64_t> keys) noexcept;

    /// By edge.
    [[nodiscard]] const std::uint32_t* partners() const noexcept { return partners_.get(); }

private:
    struct OpenEdge {
        std::uint64_t key;
        std::uint32_t edge;
        std::uint32_t next;  ///< In its chain, counting from 1.
    };

    std::vector<std::uint32_t> chains_;
    std::vector<OpenEdge> open_edges_;
    std::unique_ptr<std::uint32_t[]> partners_;
};

}  // namespace sightline
