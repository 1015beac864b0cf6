#include "cpu/occlusion/occluder_search.hpp"

#include <algorithm>

#include "frustum/leaf_walk.hpp"

namespace sightline {
namespace {

constexpr std::uint32_t word_bits = 64;
constexpr std::size_t most_words = 1 << 13;
constexpr std::size_t candidates_in_job = 16;

}  // namespace

OccluderSearch::OccluderSearch() : words_(capacity), chosen_(most_words) {}

void OccluderSearch::choose_one(const Context& context, const Candidate& candidate,
                                Words& words) noexcept {
    const Effort& effort = context.effort;
    PolygonQuery query{
        .either_side = !context.fronts_only || candidate.only_large,
        .large_pixels = effort.large_pixels,
        .least_pixels = candidate.only_large ? effort.large_pixels : effort.least_pixels,
        .least_worth = effort.least_worth,
        .least_gain = effort.least_gain,
        .demand = &context.demand};
    aim_query(PlacedOccluder(context.frame, candidate.slot), context.frame.screen, effort.detail,
              query);
    query.count = std::min(query.count, words.count * word_bits);
    words.count = (query.count + word_bits - 1) / word_bits;
    if (words.count == 0) return;
    const std::span chosen(&chosen_[words.first], words.count);
    choose_polygons(context.buffer, query, chosen.data());
    if (words.count > 1 || chosen[0] != 0) context.known.drop_known(candidate.slot, chosen);
}

std::size_t OccluderSearch::choose(const Context& context, std::span<const Candidate> candidates,
                                   std::size_t most_names,
                                   std::vector<PolygonName>& names) noexcept {
    std::size_t count = 0;
    for (std::uint32_t used = 0; count < std::min(candidates.size(), capacity); ++count) {
        const std::uint32_t words =
            context.frame.library.size(candidates[count].slot).triangles / word_bits + 1;
        if (used + words > most_words) break;
        words_[count] = {used, words};
        used += words;
    }
    context.frame.workers.for_each_run(
        count, candidates_in_job, [&](std::size_t index, std::size_t end) {
            for (; index < end; ++index) choose_one(context, candidates[index], words_[index]);
        });
    for (std::size_t index = 0; index < count; ++index) {
        for (std::uint32_t word = 0; word < words_[index].count; ++word) {
            for_each_lane(chosen_[words_[index].first + word], [&](std::uint32_t bit) {
                if (names.size() < most_names) {
                    names.push_back({candidates[index].slot, word * word_bits + bit});
                }
            });
        }
    }
    return count;
}

}  // namespace sightline
