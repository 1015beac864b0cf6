#include "frustum/id_order.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "support/radix_sort.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "frustum/id_order.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "scene/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t word_bits = 32;

struct IdRange {
    std::uint32_t least;
    std::uint32_t greatest;
    bool ascending;
};

/// It fills the vector past the list's end with the last id.
IdRange range_of(const IdList& list) {
    const WordTag words;
    std::fill_n(list.ids + list.count, vector_lanes, list.ids[list.count - 1]);
    auto least = hn::Set(words, ~0U);
    auto greatest = hn::Zero(words);
    auto falls = hn::Zero(words);
    for (std::uint32_t first = 0; first < list.count; first += vector_lanes) {
        const auto ids = hn::LoadU(words, list.ids + first);
        least = hn::Min(least, ids);
        greatest = hn::Max(greatest, ids);
        falls = hn::Or(falls, hn::Xor(ids, hn::Min(ids, hn::LoadU(words, list.ids + first + 1))));
    }
    return {hn::GetLane(hn::MinOfLanes(words, least)), hn::GetLane(hn::MaxOfLanes(words, greatest)),
            hn::AllTrue(words, hn::Eq(falls, hn::Zero(words)))};
}

/// Returns false, and leaves the list as it was, if an id repeats.
bool sort_by_bitmap(const IdList& list, std::uint32_t least, std::span<std::uint32_t> bitmap) {
    std::ranges::fill(bitmap, 0);
    std::uint32_t repeats = 0;
    for (const std::uint32_t id : std::span(list.ids, list.count)) {
        std::uint32_t& word = bitmap[(id - least) / word_bits];
        const std::uint32_t bit = 1U << (id - least) % word_bits;
        repeats |= word & bit;
        word |= bit;
    }
    if (repeats != 0) return false;

    const hn::CappedTag<std::uint32_t, packed_lanes> words;
    auto base = hn::Set(words, least);
    std::uint32_t* next = list.ids;
    for (const std::uint32_t word : bitmap) {
        for (std::uint32_t first = 0; first < word_bits; first += packed_lanes) {
            const std::uint32_t bits = word >> first & ((1U << packed_lanes) - 1);
            hn::StoreU(hn::Add(base, hn::Load(words, packing_orders[bits].data())), words, next);
            next += hwy::PopCount(bits);
            base = hn::Add(base, hn::Set(words, packed_lanes));
        }
    }
    return true;
}

}  // namespace

void sort_ids_simd(const IdList& list) {
    const IdRange range = range_of(list);
    if (range.ascending) return;
    std::uint32_t* const spare = list.ids + list.count + leaf_size;
    const std::uint32_t span = range.greatest - range.least;
    const bool suits_bitmap = span / word_bits < list.count && span >= list.count - 1;
    if (suits_bitmap && sort_by_bitmap(list, range.least, {spare, span / word_bits + 1})) return;
    radix_sort(std::span(list.ids, list.count), spare, range.least, range.greatest,
               std::identity());
}

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sightline {

HWY_EXPORT(sort_ids_simd);

void sort_ids(const IdList& list) noexcept {
    if (list.count > 1) HWY_DYNAMIC_DISPATCH(sort_ids_simd)(list);
}

}  // namespace sightline
#endif
