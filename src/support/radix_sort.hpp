#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>

namespace sightline {

/// Sorts by `key_of(element)`, which lies from `least` to `greatest`, from the lowest digit up.
/// `spare` has room for as many elements. Equal keys end in no promised order.
template <typename Element, typename KeyOf>
void radix_sort(std::span<Element> elements, Element* spare, std::uint32_t least,
                std::uint32_t greatest, KeyOf key_of) noexcept {
    constexpr std::size_t fewest = 48;
    if (least == greatest) return;
    if (elements.size() < fewest) {
        std::ranges::sort(elements, {}, key_of);
        return;
    }
    // A short list cannot repay a long table of counts.
    constexpr int widest = 11;
    const int width_limit = elements.size() < 1024 ? 8 : widest;
    const auto bits = static_cast<int>(std::bit_width(greatest - least));
    const int passes = (bits + width_limit - 1) / width_limit;
    const int width = (bits + passes - 1) / passes;
    const std::uint32_t mask = (1U << width) - 1;

    std::span<Element> from = elements;
    std::span<Element> to(spare, elements.size());
    std::array<std::uint32_t, 1U << widest> starts;
    for (int shift = 0; shift < bits; shift += width) {
        const auto digit = [&](const Element& element) {
            return (key_of(element) - least) >> shift & mask;
        };
        std::fill_n(starts.begin(), mask + 1, 0);
        for (const Element& element : from) ++starts[digit(element)];
        std::uint32_t total = 0;
        for (std::uint32_t& start : std::span(starts).first(mask + 1)) {
            total += std::exchange(start, total);
        }
        for (const Element& element : from) to[starts[digit(element)]++] = element;
        std::swap(from, to);
    }
    if (from.data() != elements.data()) std::ranges::copy(from, elements.begin());
}

/// The same for any keys, with equal ones in the order of `breaks_tie`.
template <typename Element, typename KeyOf, typename Less>
void radix_sort_fully(std::span<Element> elements, Element* spare, KeyOf key_of,
                      Less breaks_tie) noexcept {
    if (elements.empty()) return;
    const auto [least, greatest] = std::ranges::minmax(elements, {}, key_of);
    radix_sort(elements, spare, key_of(least), key_of(greatest), key_of);
    for (auto first = elements.begin(), end = first; first != elements.end(); first = end) {
        while (end != elements.end() && key_of(*end) == key_of(*first)) ++end;
        if (end - first > 1) std::sort(first, end, breaks_tie);
    }
}

}  // namespace sightline
