#pragma once

#include "gpu/culling/shaders/frame_layout.h"
#include "gpu/plan/plan.hpp"
#include "sightline/gpu.hpp"

namespace sightline::gpu {

/// The device's limits, lowered as the host asks.
DeviceLimits tuned(DeviceLimits limits, const GpuTuning& tuning);

/// The groups that the views of one dispatch of `cull` test.
struct CullLoad {
    std::uint64_t groups = 0;
    std::uint32_t views = 0;
    bool faces = false;  ///< It runs the tight tests.
};

/// One view's part of it.
struct CullShare {
    std::uint32_t workgroups = 0;
    std::uint32_t split = 0;

    [[nodiscard]] bool tests_groups() const { return split != finest_split; }
};

/// How widely each pass runs, to suit the device and the size of the scene.
class WorkShapes {
public:
    WorkShapes(const DeviceLimits& limits, const GpuTuning& tuning);

    [[nodiscard]] std::uint32_t cull_width(const CullLoad& load) const;

    /// `in_view` says that the groups are known to be in the frustum, and no depth can hide them.
    [[nodiscard]] CullShare cull_share(const CullLoad& load, std::uint32_t groups,
                                       bool in_view) const;

    [[nodiscard]] std::uint32_t tile_width() const;
    [[nodiscard]] std::uint32_t block_width() const;
    [[nodiscard]] std::uint32_t wanted_blocks() const { return limits_.software ? 32 : 256; }

    /// Whether a range with so many blocks needs `sum_blocks`.
    [[nodiscard]] bool sums_runs(std::uint32_t blocks) const;

private:
    DeviceLimits limits_;
    std::uint32_t processors_;
};

/// Of the passes that have a thread for each of something, and share nothing.
inline constexpr std::uint32_t plain_width = 128;

}  // namespace sightline::gpu
