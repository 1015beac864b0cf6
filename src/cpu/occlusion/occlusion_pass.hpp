#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/occlusion/occluder_search.hpp"
#include "frustum/leaf_walk.hpp"

namespace sightline {

/// What one view carries from frame to frame. It decides which occluders are drawn, and so how
/// much is culled, but whatever it holds nothing visible is lost.
struct OcclusionHistory {
    PolygonMemory polygons;
    /// By slot, the low byte of the last frame that showed it. A false match only keeps it.
    std::vector<std::uint8_t> last_seen;
    Turnover turnover;
    std::uint32_t frame = 1;  ///< So that no slot starts as seen in the last one.
};

/// Working memory that the views take turns to use.
struct OcclusionScratch {
    explicit OcclusionScratch(std::uint32_t threads);

    /// Of the instances that a leaf's first test keeps.
    struct alignas(64) LeafNotes {
        LeafNotes() noexcept {}  // NOLINT(modernize-use-equals-default): leaves the arrays unset.

        LaneMask is_new;    ///< The last frame did not show it.
        LaneMask is_due;    ///< It is its turn for a trial, and it may have a polygon worth one.
        LaneMask is_large;  ///< It may have a large polygon.
        std::array<DemandMap::Demand, leaf_size> demands;  ///< Of the kept lanes, packed.
    };

    PolygonBatch batch;
    OccluderSearch search;
    DemandMap demand;
    std::vector<PolygonName> trials;
    std::vector<std::uint8_t> useful;
    std::vector<Candidate> candidates;
    std::vector<LeafNotes> notes;  ///< For each visit.
};

/// Fills the depth buffer, and `visits` with what may show. A frame:
///
/// 1. draws the host's occluders, and replays the remembered polygons;
/// 2. tests the hierarchy against the result;
/// 3. tries further polygons: of what has just appeared, of what is large and in front of that,
///    and of a share of the rest;
/// 4. tests what has just appeared again.
Work cull_occluded(const FrameView& frame, Search search, OcclusionHistory& history,
                   OcclusionScratch& scratch, DepthBuffer& buffer, std::vector<LeafVisit>& visits);

}  // namespace sightline
