#pragma once

#include "gpu/culling/shaders/frame_layout.h"
#include "gpu/plan/plan.hpp"
#include "sightline/gpu.hpp"

namespace sightline::gpu {

/// The device's limits, lowered as the host asks.
DeviceLimits tuned(DeviceLimits limits, const GpuTuning& tuning);

/// The groups that the views of one dispatch of `cull` have.
struct CullLoad {
    std::uint64_t groups = 0;
    bool faces = false;        ///< It runs the tight tests.
    bool opens_early = false;  ///< Groups can be tested beside the pyramids, which is free.
};

/// One view's part of it.
struct ViewLoad {
    std::uint32_t groups = 0;
    std::uint32_t recently_in_frustum = 0;  ///< Of their members.
    bool in_view =
        false;  ///< The groups are known to be in the frustum, and no depth can hide them.
};

struct CullShare {
    bool tests_groups = false;
    std::uint32_t workgroups = 0;
    std::uint32_t split = 0;
};

/// How widely each pass runs, to suit the device and the size of the scene.
class WorkShapes {
public:
    WorkShapes(const DeviceLimits& limits, const GpuTuning& tuning);

    /// Of the passes that test boxes or build pyramids.
    [[nodiscard]] std::uint32_t width() const;

    /// Whether, with so many members in the frustum, groups should be tested beside the pyramids.
    [[nodiscard]] bool opens_early(std::uint64_t members) const;

    /// Whether so few are tested sooner than their groups' depth would be.
    [[nodiscard]] bool skips_group_depth(std::uint64_t members) const;

    [[nodiscard]] CullShare cull_share(const CullLoad& load, const ViewLoad& view) const;

    /// For `add_stand_in_box`, after so many with tasks.
    [[nodiscard]] std::uint32_t spare_workgroups(const CullLoad& load, std::uint32_t busy) const;

    /// For a dispatch of `write_lists` with so many blocks in all its lists.
    [[nodiscard]] std::uint32_t list_width(std::uint64_t blocks) const;
    [[nodiscard]] std::uint32_t wanted_blocks() const { return limits_.software ? 32 : 256; }

private:
    [[nodiscard]] std::uint32_t workgroups_at_once(const CullLoad& load) const;

    DeviceLimits limits_;
    std::uint32_t processors_;
};

/// Whether so many marks are written sooner without a summary of where they are.
bool has_dense_marks(std::uint32_t marks, std::uint32_t key_words);

/// How many workgroups of `write_lists` share a block with so many ids.
std::uint32_t parts_of_a_block(std::uint32_t ids, std::uint32_t width);

/// Of the passes that have a thread for each of something, and share nothing.
inline constexpr std::uint32_t plain_width = 128;

}  // namespace sightline::gpu
