#include "cpu/occlusion/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/occlusion/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/occlusion/depth_tests-inl.hpp"
#include "cpu/occlusion/draw_polygons-inl.hpp"

#if HWY_ONCE
namespace sightline {

HWY_EXPORT(draw_polygons);
HWY_EXPORT(hides_rect);
HWY_EXPORT(hides_faces);
HWY_EXPORT(cull_rects);

void draw_polygons(DepthBuffer& buffer, std::span<const QueuedPolygon> polygons, Band band,
                   float least_gain, std::uint8_t* improved) noexcept {
    HWY_DYNAMIC_DISPATCH(draw_polygons)(buffer, polygons, band, least_gain, improved);
}

bool hides_rect(const DepthBuffer& buffer, const PixelRect& rect, float nearest) noexcept {
    return HWY_DYNAMIC_DISPATCH(hides_rect)(buffer, rect, nearest);
}

bool hides_faces(const DepthBuffer& buffer, const PixelRect& rect, float nearest,
                 const BoxFaces& faces) noexcept {
    return HWY_DYNAMIC_DISPATCH(hides_faces)(buffer, rect, nearest, faces);
}

std::uint64_t cull_rects(const DepthBuffer& buffer, const BoxGroup& group, std::uint64_t lanes,
                         ScreenBoxes& boxes) noexcept {
    return HWY_DYNAMIC_DISPATCH(cull_rects)(buffer, group, lanes, boxes);
}

}  // namespace sightline
#endif
