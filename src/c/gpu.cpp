#include "c/gpu.hpp"

namespace sightline::c {

SIGHTLINE_TWINS(DrawCommand, count, instance_count, first, offsets, first_id, mesh, part);
SIGHTLINE_TWINS(CullCounters, groups_tested, instances_tested, culled_by_frustum, culled_by_size,
                culled_by_cone, culled_with_group, culled_by_rectangle, culled_by_faces,
                drawn_early, drawn_late, backed_off);
SIGHTLINE_TWINS(SliceDepths, start, end);
static_assert(SL_CLUSTER_PART == DrawCommand::cluster_part);
static_assert(SIGHTLINE_HAS_FIELDS(GpuReport, frame, counters, visible_bits));
static_assert(SIGHTLINE_HAS_FIELDS(LightGridDesc, tile_pixels, slices, spacing, depths, output,
                                   drop_hidden, list_capacity));
static_assert(numbered_alike({SL_LAYOUT_INSTANCED, SL_LAYOUT_SEPARATE, SL_LAYOUT_UNORDERED},
                             {DrawLayout::instanced, DrawLayout::separate, DrawLayout::unordered}));
static_assert(numbered_alike({SL_LIST_EARLY, SL_LIST_LATE, SL_LIST_SEE_THROUGH, SL_LIST_COMBINED},
                             {DrawList::early, DrawList::late, DrawList::see_through,
                              DrawList::combined}));
static_assert(numbered_alike({SL_SLICES_AUTOMATIC, SL_SLICES_LINEAR, SL_SLICES_LOGARITHMIC},
                             {SliceSpacing::automatic, SliceSpacing::linear,
                              SliceSpacing::logarithmic}));
static_assert(numbered_alike({SL_LIGHT_LISTS, SL_LIGHT_MASKS},
                             {LightOutput::lists, LightOutput::masks}));

SlBucketRanges to_c(std::span<const BucketRange> ranges) noexcept {
    return {twin_pointer(ranges.data()), ranges.size()};
}

SlGpuReport to_c(const GpuReport& report) noexcept {
    return {report.frame, twin_pointer(report.counters.data()), report.counters.size(),
            words(report.visible_bits)};
}

LightGridDesc from_c(const SlLightGridDesc& desc) noexcept {
    return {.tile_pixels = desc.tile_pixels,
            .slices = desc.slices,
            .spacing = SliceSpacing{desc.spacing},
            .depths = desc.has_depths ? std::optional(twin(desc.depths)) : std::nullopt,
            .output = LightOutput{desc.output},
            .drop_hidden = desc.drop_hidden,
            .list_capacity = desc.list_capacity};
}

}  // namespace sightline::c

using namespace sightline;
using namespace sightline::c;

SlGpuOptions sl_default_gpu_options() {
    return twin(GpuOptions{});
}

SlLightGridDesc sl_default_light_grid_desc() {
    const LightGridDesc desc;
    return {.tile_pixels = desc.tile_pixels,
            .slices = desc.slices,
            .spacing = static_cast<SlSliceSpacing>(desc.spacing),
            .has_depths = desc.depths.has_value(),
            .output = static_cast<SlLightOutput>(desc.output),
            .drop_hidden = desc.drop_hidden,
            .list_capacity = desc.list_capacity};
}
