#include "scene/movers.hpp"

#include <utility>

#include "support/vectors.hpp"

namespace sightline {
namespace {

constexpr std::uint64_t few_commits = 4;

}  // namespace

bool RecentMoves::repeats(std::uint32_t slot, std::size_t slots) {
    const std::size_t word = slot / 64;
    const std::uint64_t bit = std::uint64_t{1} << slot % 64;
    const auto note = [&](Window& window) {
        if (word >= std::min(window.current.bits.size(), window.last.bits.size())) {
            window.current.bits.resize(slots / 64 + 1);
            window.last.bits.resize(slots / 64 + 1);
        }
        window.current.any = true;
        std::uint64_t& current = window.current.bits[word];
        return std::pair(window.last.bits[word] & bit, std::exchange(current, current | bit) & bit);
    };
    const bool in_last_commit = note(commit_).first != 0;
    const auto [before, lately] = note(few_commits_);
    return in_last_commit || (before & lately) != 0;
}

void RecentMoves::Window::turn() noexcept {
    std::swap(current, last);
    if (std::exchange(current.any, false)) std::ranges::fill(current.bits, 0);
}

void RecentMoves::age(std::uint64_t commits) noexcept {
    commit_.turn();
    if (commits % few_commits == 0) few_commits_.turn();
}

std::size_t RecentMoves::bytes() const noexcept {
    return bytes_of(commit_.current.bits, commit_.last.bits, few_commits_.current.bits,
                    few_commits_.last.bits);
}

std::size_t Movers::bytes() const noexcept {
    return blocks.bytes() + bytes_of(handles, states, nodes) + recent.bytes();
}

}  // namespace sightline
