#include "scene/movers.hpp"

#include <utility>

#include "support/vectors.hpp"

namespace sightline {
namespace {

/// A second move makes a mover if it comes within one to two times this many commits.
constexpr std::uint64_t recent_commits = 4;

}  // namespace

bool RecentMoves::repeats(std::uint32_t slot, std::size_t slots) {
    const std::size_t word = slot / 64;
    const std::uint64_t bit = std::uint64_t{1} << slot % 64;
    if (word >= std::min(current_.bits.size(), last_.bits.size())) {
        current_.bits.resize(slots / 64 + 1);
        last_.bits.resize(slots / 64 + 1);
    }
    const bool repeated = ((current_.bits[word] | last_.bits[word]) & bit) != 0;
    current_.bits[word] |= bit;
    current_.any = true;
    return repeated;
}

void RecentMoves::age(std::uint64_t commits) noexcept {
    if (commits % recent_commits != 0) return;
    std::swap(current_, last_);
    if (std::exchange(current_.any, false)) std::ranges::fill(current_.bits, 0);
}

std::size_t RecentMoves::bytes() const noexcept {
    return bytes_of(current_.bits, last_.bits);
}

std::size_t Movers::bytes() const noexcept {
    return blocks.bytes() + bytes_of(handles, states, nodes) + recent.bytes();
}

}  // namespace sightline
