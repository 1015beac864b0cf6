#include "cpu/occlusion/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/occlusion/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "cpu/occlusion/choose_polygons-inl.hpp"
#include "cpu/occlusion/depth_tests-inl.hpp"
#include "cpu/occlusion/draw_polygons-inl.hpp"
#include "cpu/occlusion/face_tests-inl.hpp"

#if HWY_ONCE
namespace sightline {

HWY_EXPORT(draw_polygons);
HWY_EXPORT(hides_rect);
HWY_EXPORT(hidden_boxes);
HWY_EXPORT(choose_polygons);
HWY_EXPORT(cull_rects);

void draw_polygons(DepthBuffer& buffer, std::span<const QueuedPolygon> polygons,
                   const EdgeTable& table, Band band, float least_gain,
                   std::uint64_t* improved) noexcept {
    HWY_DYNAMIC_DISPATCH(draw_polygons)(buffer, polygons, table, band, least_gain, improved);
}

bool hides_rect(const DepthBuffer& buffer, const PixelRect& rect, float nearest) noexcept {
    return HWY_DYNAMIC_DISPATCH(hides_rect)(buffer, rect, nearest);
}

std::uint64_t hidden_boxes(const DepthBuffer& buffer, const ScreenSpace& screen,
                           const Occludees& boxes) noexcept {
    return HWY_DYNAMIC_DISPATCH(hidden_boxes)(buffer, screen, boxes);
}

void choose_polygons(const DepthBuffer& buffer, const PolygonQuery& query,
                     std::uint64_t* chosen) noexcept {
    HWY_DYNAMIC_DISPATCH(choose_polygons)(buffer, query, chosen);
}

std::uint64_t cull_rects(const DepthBuffer& buffer, const BoxGroup& group, std::uint64_t lanes,
                         ScreenBoxes& boxes) noexcept {
    return HWY_DYNAMIC_DISPATCH(cull_rects)(buffer, group, lanes, boxes);
}

}  // namespace sightline
#endif
