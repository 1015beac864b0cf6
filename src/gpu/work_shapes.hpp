#pragma once

#include "gpu/plan/plan.hpp"
#include "gpu/shaders/layout.h"

namespace sightline::gpu {

/// How many groups the views of a frame test.
struct GroupCounts {
    std::uint64_t total = 0;
    std::uint32_t most = 0;  ///< In one view.
};

/// One dispatch of `cull`.
struct CullShape {
    /// For a view. `listed` groups are known to be in it, so more of them have members to test.
    [[nodiscard]] std::uint32_t workgroups(std::uint32_t groups, bool listed) const;

    Program program{};
    std::uint32_t groups_per_workgroup = 0;  ///< 0 if there is no such dispatch.
    std::uint32_t listed_per_workgroup = 0;
    std::uint32_t most_workgroups = ~0U;
};

/// Which programs a phase runs and how widely, to suit the device and the size of the scene. The
/// choice never changes what is drawn.
class WorkShapes {
public:
    /// `variant` has the options' bits, and `with_late_phase` for that phase.
    WorkShapes(const DeviceLimits& limits, std::uint32_t variant, bool has_patches);

    [[nodiscard]] bool tests_groups(GroupCounts groups) const;
    [[nodiscard]] std::array<CullShape, 2> cull(GroupCounts groups) const;
    [[nodiscard]] Program write_lists() const;
    [[nodiscard]] Program test_faces(std::uint32_t samples) const;
    [[nodiscard]] std::uint32_t face_workgroups(std::uint32_t members, std::uint32_t views) const;

private:
    [[nodiscard]] std::uint32_t shared_variant() const;

    bool software_;
    std::uint32_t variant_;
    std::uint32_t patches_;
};

}  // namespace sightline::gpu
