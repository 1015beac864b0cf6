#include "scene/spatial_split.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sightline {
namespace {

std::uint32_t rank_of_value(float packed) noexcept {
    return std::bit_cast<std::uint32_t>(packed) >> SplitKey::index_bits;
}

/// `std::partition` without a branch on the data, which makes it several times as fast.
std::size_t partition_below(std::span<SplitKey> keys, int axis, float pivot) noexcept {
    std::size_t below = 0;
    for (SplitKey& key : keys) {
        const bool is_below = key.values[axis] < pivot;
        std::swap(key, keys[below]);
        below += is_below ? 1 : 0;
    }
    return below;
}

/// Moves the `count` least keys to the front. Guessing each pivot from the range of the values
/// takes few passes when they are spread evenly; the library finishes when they are not.
void select_least(std::span<SplitKey> keys, std::size_t count, int axis, float low,
                  float high) noexcept {
    for (int pass = 0; pass < 8 && keys.size() > 4; ++pass) {
        // Aims past the cut, so that the side that holds it is the small one.
        const float share = static_cast<float>(count) / static_cast<float>(keys.size());
        const float pivot = low + (high - low) * std::clamp(share, 0.15F, 0.85F);
        const std::size_t below = partition_below(keys, axis, pivot);
        if (below == count) return;
        if (below < count) {
            keys = keys.subspan(below);
            count -= below;
            low = pivot;
        } else {
            keys = keys.first(below);
            high = pivot;
        }
    }
    std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(count), {},
                             [axis](const SplitKey& key) { return key.values[axis]; });
}

float sampled_mean(std::span<const SplitKey> keys, int axis) noexcept {
    const std::size_t stride = keys.size() / 256 + 1;
    double sum = 0;
    double samples = 0;
    for (std::size_t index = 0; index < keys.size(); index += stride) {
        sum += keys[index].values[axis];
        ++samples;
    }
    return static_cast<float>(sum / samples);
}

/// How many keys are small beside the spread, if they should be parted from the rest; else 0.
std::size_t count_small(std::span<const SplitKey> keys, const KeySpread& spread,
                        std::size_t unit) noexcept {
    constexpr std::uint32_t contrast = 4;  // Half octaves between the mean sizes of the parts.
    const std::uint32_t threshold = rank_of_size(spread.length(spread.longest_axis()) / 2);
    const std::uint32_t greatest = rank_of_value(spread.max[SplitKey::size_axis]);
    const std::uint32_t least = rank_of_value(spread.min[SplitKey::size_axis]);
    if (greatest < threshold || greatest < least + contrast) return 0;

    std::size_t large = 0;
    std::size_t large_ranks = 0;
    std::size_t all_ranks = 0;
    for (const SplitKey& key : keys) {
        const std::uint32_t rank = rank_of_value(key.values[SplitKey::size_axis]);
        large += rank >= threshold ? 1 : 0;
        large_ranks += rank >= threshold ? rank : 0;
        all_ranks += rank;
    }
    const std::size_t small = keys.size() - large;
    if (large * 4 < unit || small * 2 < unit) return 0;
    return large_ranks / large >= (all_ranks - large_ranks) / small + contrast ? small : 0;
}

}  // namespace

KeySpread::KeySpread(std::span<const SplitKey> keys) noexcept {
    // Two keys at a time, in a loop that compilers turn into vector instructions.
    using Pair = std::array<float, 8>;
    Pair low = std::bit_cast<Pair>(std::array{keys.back(), keys.back()});
    Pair high = low;
    for (std::size_t first = 0; first + 1 < keys.size(); first += 2) {
        Pair pair;
        std::memcpy(pair.data(), &keys[first], sizeof(pair));
        for (std::size_t at = 0; at < pair.size(); ++at) {
            low[at] = pair[at] < low[at] ? pair[at] : low[at];
            high[at] = pair[at] > high[at] ? pair[at] : high[at];
        }
    }
    for (std::size_t axis = 0; axis < min.size(); ++axis) {
        min[axis] = std::min(low[axis], low[axis + 4]);
        max[axis] = std::max(high[axis], high[axis + 4]);
    }
}

int KeySpread::longest_axis() const noexcept {
    const int of_two = length(1) > length(0) ? 1 : 0;
    return length(2) > length(of_two) ? 2 : of_two;
}

std::size_t split_keys(std::span<SplitKey> keys, const KeySpread& spread, std::size_t unit,
                       SplitRule rule) noexcept {
    const std::size_t units = (keys.size() + unit - 1) / unit;
    std::size_t first_units = units / 2;
    int axis = spread.longest_axis();
    if (const std::size_t small = count_small(keys, spread, unit); small > 0) {
        axis = SplitKey::size_axis;
        first_units = std::clamp<std::size_t>(small / unit, 1, units - 1);
    } else if (spread.length(axis) == 0) {
        axis = SplitKey::size_axis;
    } else if (rule != SplitRule::median) {
        const float middle = spread.min[axis] + spread.length(axis) / 2;
        const std::size_t below = partition_below(
            keys, axis, rule == SplitRule::mean ? sampled_mean(keys, axis) : middle);
        if (below > 0 && below < keys.size()) return below;
    }
    select_least(keys, first_units * unit, axis, spread.min[axis], spread.max[axis]);
    return first_units * unit;
}

bool has_wide_gap(std::span<const SplitKey> keys, const KeySpread& spread) noexcept {
    const int axis = spread.longest_axis();
    const float edge = spread.length(axis) / 32;
    return edge > 0 && std::ranges::none_of(keys, [&](const SplitKey& key) {
               return key.values[axis] > spread.min[axis] + edge &&
                      key.values[axis] < spread.max[axis] - edge;
           });
}

}  // namespace sightline
