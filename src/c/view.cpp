#include "c/view.hpp"

#include <algorithm>
#include <variant>

#include "sightline/limits.hpp"

namespace sightline::c {

SIGHTLINE_TWINS(Viewport, x, y, width, height);
static_assert(SIGHTLINE_HAS_FIELDS(ShadowDesc, readers, receiver_planes, filter_texels,
                                   receiver_offset, receiver_offset_texels, reach,
                                   by_readers_depth));
static_assert(SIGHTLINE_HAS_FIELDS(View, view, projection, viewport, clip, origin, clip_planes,
                                   layers, culled_faces, depth_tolerance, samples,
                                   level_error_pixels, near_plane, occlusion, min_pixels, shadow,
                                   levels_from, bucket_groups, flips_mirrored));
static_assert(numbered_alike({SL_DEPTH_ZERO_TO_ONE, SL_DEPTH_MINUS_ONE_TO_ONE, SL_DEPTH_UNSTATED},
                             {DepthRange::zero_to_one, DepthRange::minus_one_to_one,
                              DepthRange::unstated}));
static_assert(numbered_alike(
    {SL_CULL_NO_FACES, SL_CULL_BACK_FACES, SL_CULL_FRONT_FACES, SL_CULL_UNSTATED},
    {CulledFaces::none, CulledFaces::back, CulledFaces::front, CulledFaces::unstated}));

namespace {

using Reach = decltype(ShadowDesc::reach);

Reach reach_from_c(const SlReach& reach) {
    switch (reach.kind) {
        case SL_REACH_EVERYWHERE:
            return {};
        case SL_REACH_SPHERE:
            return twin(reach.as.sphere);
        case SL_REACH_CONE:
            return twin(reach.as.cone);
        default:
            throw make_error(ErrorCode::invalid_argument, "%d is no kind of reach", reach.kind);
    }
}

SlReach reach_to_c(const Reach& reach) noexcept {
    if (const SphereVolume* sphere = std::get_if<SphereVolume>(&reach)) {
        return {SL_REACH_SPHERE, {.sphere = twin(*sphere)}};
    }
    if (const ConeVolume* cone = std::get_if<ConeVolume>(&reach)) {
        return {SL_REACH_CONE, {.cone = twin(*cone)}};
    }
    return {SL_REACH_EVERYWHERE};
}

}  // namespace

ShadowDesc from_c(const SlShadowDesc& shadow) {
    return {.readers = array(shadow.readers, shadow.reader_count, "readers"),
            .receiver_planes =
                std::bit_cast<decltype(ShadowDesc::receiver_planes)>(shadow.receiver_planes),
            .filter_texels = shadow.filter_texels,
            .receiver_offset = shadow.receiver_offset,
            .receiver_offset_texels = shadow.receiver_offset_texels,
            .reach = reach_from_c(shadow.reach),
            .by_readers_depth = shadow.by_readers_depth};
}

SlShadowDesc to_c(const ShadowDesc& shadow) noexcept {
    SlShadowDesc result{.readers = shadow.readers.data(),
                        .reader_count = shadow.readers.size(),
                        .filter_texels = shadow.filter_texels,
                        .receiver_offset = shadow.receiver_offset,
                        .receiver_offset_texels = shadow.receiver_offset_texels,
                        .reach = reach_to_c(shadow.reach),
                        .by_readers_depth = shadow.by_readers_depth};
    std::ranges::transform(shadow.receiver_planes, result.receiver_planes, twin<Plane>);
    return result;
}

View from_c(const SlView& view) {
    return {.view = std::to_array(view.view),
            .projection = std::to_array(view.projection),
            .viewport = twin(view.viewport),
            .clip = twin(view.clip),
            .origin = std::to_array(view.origin),
            .clip_planes = twin_array(view.clip_planes, view.clip_plane_count, "clip_planes"),
            .layers = view.layers,
            .culled_faces = CulledFaces{view.culled_faces},
            .depth_tolerance = view.depth_tolerance,
            .samples = view.samples,
            .level_error_pixels = view.level_error_pixels,
            .near_plane = view.near_plane,
            .occlusion = view.occlusion,
            .min_pixels = view.min_pixels,
            .shadow = view.has_shadow ? std::optional(from_c(view.shadow)) : std::nullopt,
            .levels_from = view.has_levels_from ? std::optional(view.levels_from) : std::nullopt,
            .bucket_groups = array(view.bucket_groups, view.bucket_group_count, "bucket_groups"),
            .flips_mirrored = view.flips_mirrored};
}

SlView to_c(const View& view) noexcept {
    SlView result{.viewport = twin(view.viewport),
                  .clip = twin(view.clip),
                  .clip_planes = twin_pointer(view.clip_planes.data()),
                  .clip_plane_count = view.clip_planes.size(),
                  .layers = view.layers,
                  .culled_faces = static_cast<SlCulledFaces>(view.culled_faces),
                  .depth_tolerance = view.depth_tolerance,
                  .samples = view.samples,
                  .level_error_pixels = view.level_error_pixels,
                  .near_plane = view.near_plane,
                  .occlusion = view.occlusion,
                  .min_pixels = view.min_pixels,
                  .has_shadow = view.shadow.has_value(),
                  .shadow = to_c(view.shadow.value_or(ShadowDesc{})),
                  .has_levels_from = view.levels_from.has_value(),
                  .levels_from = view.levels_from.value_or(0),
                  .bucket_groups = view.bucket_groups.data(),
                  .bucket_group_count = view.bucket_groups.size(),
                  .flips_mirrored = view.flips_mirrored};
    std::ranges::copy(view.view, result.view);
    std::ranges::copy(view.projection, result.projection);
    std::ranges::copy(view.origin, result.origin);
    return result;
}

std::span<const View> ViewBuffer::convert(const SlView* views, std::size_t count) {
    views_.clear();
    for (const SlView& view : array(views, count, "views", limits::views)) {
        views_.push_back(from_c(view));
    }
    return views_;
}

}  // namespace sightline::c

SlView sl_default_view() {
    return sightline::c::to_c(sightline::View{});
}

SlClipConvention sl_convention_opengl() {
    return sightline::c::twin(sightline::conventions::opengl);
}

SlClipConvention sl_convention_vulkan() {
    return sightline::c::twin(sightline::conventions::vulkan);
}

SlClipConvention sl_convention_direct3d() {
    return sightline::c::twin(sightline::conventions::direct3d);
}

SlClipConvention sl_convention_metal() {
    return sightline::c::twin(sightline::conventions::metal);
}

SlClipConvention sl_convention_webgpu() {
    return sightline::c::twin(sightline::conventions::webgpu);
}
