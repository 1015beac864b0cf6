#pragma once

#include "sightline/gpu.hpp"

namespace sightline::gpu {

/// The options, less those that others or the device's features rule out.
struct Settings : GpuOptions {
    Settings(const GpuOptions& options, const GpuFeatures& features, bool packed)
        : GpuOptions(options),
          static_commands(!features.draw_count),
          static_ids(!features.first_instance),
          packed_commands(packed) {
        combined_list = combined_list && layout != DrawLayout::unordered;
        tight_tests = tight_tests && !reprojection;
        back_off = back_off && !reprojection;
    }

    [[nodiscard]] bool has_separate_draws() const {
        return layout != DrawLayout::instanced || static_ids;
    }
    [[nodiscard]] bool sorts() const { return early_near_to_far || see_through_back_to_front; }

    bool static_commands;  ///< See `with_static_commands`.
    bool static_ids;       ///< See `with_static_ids`.
    bool packed_commands;  ///< See `with_packed_commands`.
};

}  // namespace sightline::gpu
