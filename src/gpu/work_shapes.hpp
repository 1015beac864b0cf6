#pragma once

#include "gpu/pass_plan.hpp"

namespace sightline::gpu {

struct CullShape {
    Program program{};
    std::uint32_t workgroups = 0;  ///< For each view. 0 if there is no such dispatch.
    std::uint32_t groups_per_workgroup = 0;
};

/// Which programs a phase runs and how widely, to suit the device and the size of the scene. The
/// choice never changes what is drawn.
class WorkShapes {
public:
    /// `variant` has the options' bits, and `with_late_phase` for that phase.
    WorkShapes(const DeviceLimits& limits, std::uint32_t variant, bool has_patches);

    [[nodiscard]] bool tests_groups(std::uint32_t groups, std::uint64_t views) const;
    [[nodiscard]] std::array<CullShape, 2> cull(std::uint32_t groups, std::uint32_t views) const;
    [[nodiscard]] Program write_lists() const;
    [[nodiscard]] Program test_faces(std::uint32_t samples) const;
    [[nodiscard]] std::uint32_t face_workgroups(std::uint32_t members) const;

private:
    [[nodiscard]] std::uint32_t shared_variant() const;

    bool software_;
    std::uint32_t variant_;
    std::uint32_t patches_;
};

}  // namespace sightline::gpu
