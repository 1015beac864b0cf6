#pragma once

#include <cstdint>

#include "c/calls.hpp"
#include "c/costs.hpp"
#include "sightline/c/gpu.h"
#include "sightline/c/light_grid.h"
#include "sightline/gpu.hpp"
#include "sightline/light_grid.hpp"

// What the GPU cullers share.
namespace sightline::c {

SIGHTLINE_TWINS(GpuFeatures, draw_count, multi_draw, first_instance);
SIGHTLINE_TWINS(GpuTuning, processors, max_width);
SIGHTLINE_TWINS(GpuOptions, layout, tight_tests, back_off, counters, visible_bits, combined_list,
                reprojection, early_depth_only, early_near_to_far, see_through_back_to_front,
                instance_words, early_min_pixels, costs, tuning);
SIGHTLINE_TWINS(BucketRange, bucket, mirrored, indexed, first_command, max_commands, count_index,
                first_id, condition_index, first_instance_word);
SIGHTLINE_TWINS(LightReport, frame, global_lights, kept_lights, hidden_lights, listed_ids,
                list_capacity, overflowed_tiles);

SlBucketRanges to_c(std::span<const BucketRange> ranges) noexcept;
SlGpuReport to_c(const GpuReport& report) noexcept;
LightGridDesc from_c(const SlLightGridDesc& desc) noexcept;

}  // namespace sightline::c
