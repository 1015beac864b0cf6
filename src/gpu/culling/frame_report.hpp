#pragma once

#include <vector>

#include "gpu/culling/shaders/frame_layout.h"
#include "gpu/plan/plan.hpp"
#include "sightline/gpu.hpp"

namespace sightline::gpu {

/// The last test that a view runs against its own depth in a frame.
enum class ViewTests : std::uint8_t { frustum, backed_off, rectangles, faces };

/// Where a view's early list comes from.
enum class EarlyList : std::uint8_t {
    none,
    only,       ///< The early phase lists all that the view draws.
    culled,     ///< From what was visible, in the early phase.
    reused,     ///< The last frame wrote it.
    rewritten,  ///< From the last frame's marks, less those of what has moved.
};

/// What the host must remember of a frame to read its report later.
struct PendingReport {
    std::uint64_t frame = 0;  ///< 0 for none.
    BufferId buffer = 0;
    std::uint32_t view_capacity = 0;
    std::uint32_t visible_words = 0;
    std::uint32_t members = 0;
    double mean_weight = 0;
    struct OfView {
        ViewTests tests = ViewTests::frustum;
        EarlyList early = EarlyList::none;
        std::uint32_t groups_tested = 0;
    };
    std::vector<OfView> views;
};

struct Drawing {
    double instances = 0;
    double triangles = 0;  ///< With as many again as their pixels cost.
};

/// What occlusion found in one view.
struct ViewOutcome {
    Drawing hidden;
    Drawing hidden_by_faces;
    Drawing kept;
    double unsteady_triangles = 0;  ///< Of occluders that a reused list would lack.
    std::uint32_t face_tests = 0;
    std::uint32_t in_frustum = 0;
};

/// The last report that came back.
class FrameReport {
public:
    /// Frames must be read in order.
    void read(const PendingReport& pending, const std::byte* buffer);

    [[nodiscard]] GpuReport report() const { return {frame_, counters_, visible_bits_}; }
    [[nodiscard]] std::span<const ViewOutcome> outcomes() const { return outcomes_; }

private:
    std::uint64_t frame_ = 0;
    std::vector<CullCounters> counters_;
    std::vector<ViewOutcome> outcomes_;
    std::vector<std::uint32_t> listed_for_next_;  // By view.
    std::vector<std::uint32_t> visible_bits_;
};

}  // namespace sightline::gpu
