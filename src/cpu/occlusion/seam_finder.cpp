#include "cpu/occlusion/seam_finder.hpp"

#include <algorithm>

namespace sightline {
namespace {

constexpr std::size_t chain_count = 1 << 13;

std::uint64_t either_way(std::uint64_t key) {
    return std::min(key, 0 - key);
}

std::size_t chain_of(std::uint64_t key) {
    return either_way(key) % chain_count;
}

}  // namespace

SeamFinder::SeamFinder(std::size_t edge_count)
    : chains_(chain_count), partners_(new std::uint32_t[edge_count]) {
    open_edges_.reserve(edge_count);
}

void SeamFinder::clear() noexcept {
    if (open_edges_.size() < chain_count / 16) {
        for (const OpenEdge& edge : open_edges_) chains_[chain_of(edge.key)] = 0;
    } else {
        std::ranges::fill(chains_, 0);
    }
    open_edges_.clear();
}

void SeamFinder::add(std::uint32_t first, std::span<const std::uint64_t> keys) noexcept {
    for (std::uint32_t edge = first; edge < first + keys.size(); ++edge) {
        const std::uint64_t key = keys[edge - first];
        partners_[edge] = unpaired;
        if (key == 0) continue;
        std::uint32_t& chain = chains_[chain_of(key)];
        std::uint32_t* link = &chain;
        while (*link != 0 && either_way(open_edges_[*link - 1].key) != either_way(key)) {
            link = &open_edges_[*link - 1].next;
        }
        if (*link == 0) {
            open_edges_.push_back({key, edge, chain});
            chain = static_cast<std::uint32_t>(open_edges_.size());
        } else if (open_edges_[*link - 1].key != key) {  // Copies would make the chain grow.
            const OpenEdge& other = open_edges_[*link - 1];
            partners_[edge] = other.edge;
            partners_[other.edge] = edge;
            *link = other.next;
        }
    }
}

}  // namespace sightline
