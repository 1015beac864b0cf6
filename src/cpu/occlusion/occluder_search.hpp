#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/occlusion/effort.hpp"
#include "cpu/occlusion/polygon_memory.hpp"

namespace sightline {

/// An instance that may have polygons worth a trial.
struct Candidate {
    std::uint32_t slot;
    std::uint32_t item;      ///< Its visit times `leaf_size`, plus its lane.
    std::uint16_t nearness;  ///< The upper half of a float.
    bool only_large;         ///< It is not its turn, but something has appeared behind it.
};

/// Lists the polygons of candidates that are worth a trial. It is working memory that the views
/// take turns to use.
class OccluderSearch {
public:
    /// The most candidates in one call.
    static constexpr std::size_t capacity = 2048;

    struct Context {
        const FrameView& frame;
        const Effort& effort;
        const DepthBuffer& buffer;
        const DemandMap& demand;
        const PolygonMemory& known;
        /// The backs of two-sided surfaces mostly lie behind their fronts.
        bool fronts_only;
    };

    OccluderSearch();

    /// Appends to `names`, up to `most_names` in all. Returns how many candidates it took, which is
    /// at least one.
    std::size_t choose(const Context& context, std::span<const Candidate> candidates,
                       std::size_t most_names, std::vector<PolygonName>& names) noexcept;

private:
    /// A candidate's part of `chosen_`.
    struct Words {
        std::uint32_t first, count;
    };

    void choose_one(const Context& context, const Candidate& candidate, Words& words) noexcept;

    std::vector<Words> words_;
    std::vector<std::uint64_t> chosen_;  ///< A bit for each polygon.
};

}  // namespace sightline
