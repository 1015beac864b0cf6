#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cpu/occlusion/polygon_memory.hpp"
#include "frustum/leaf_walk.hpp"

namespace sightline {

/// What one view carries from frame to frame. It decides which occluders are drawn, and so how
/// much is culled, but whatever it holds nothing visible is lost.
struct OcclusionHistory {
    PolygonMemory polygons;
    std::vector<std::uint32_t>
        candidates;  ///< The slots that last frame showed large enough to occlude.
    /// By slot, the low byte of the last frame that showed it. A false match only keeps it.
    std::vector<std::uint8_t> last_seen;
    std::size_t visible_count = 0;
    std::uint32_t frame = 1;  ///< So that no slot starts as seen in the last one.
};

/// Working memory that the views take turns to use.
struct OcclusionScratch {
    explicit OcclusionScratch(std::uint32_t threads);

    /// An instance that the last frame did not show.
    struct Newcomer {
        OccluderSize size;
        std::uint32_t slot, visit, lane;
    };

    struct LeafNotes {
        LaneMask is_new;    ///< The last frame did not show it.
        LaneMask is_large;  ///< It may have a polygon that is worth drawing.
    };

    PolygonBatch batch;
    std::vector<PolygonName> trials;
    std::vector<std::uint8_t> useful;
    std::vector<Newcomer> newcomers;
    std::vector<LeafNotes> notes;  ///< For each visit.
};

/// A moving view spreads the search for occluders over several frames. A view that has just come
/// to rest does all of it, so that it soon settles.
enum class Effort : std::uint8_t { spread, thorough };

/// Fills the depth buffer, and `visits` with what may show. A frame:
///
/// 1. replays the remembered polygons, and draws the host's occluders;
/// 2. tries the other polygons of some of what was visible;
/// 3. tests the hierarchy against the result;
/// 4. draws what has newly appeared, from near to far, and tests that again.
CpuCounters cull_occluded(const FrameView& frame, Effort effort, OcclusionHistory& history,
                          OcclusionScratch& scratch, DepthBuffer& buffer,
                          std::vector<LeafVisit>& visits);

}  // namespace sightline
