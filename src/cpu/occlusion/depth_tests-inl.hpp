// Tests of rectangles against the floors of blocks. It is included once for each SIMD target.
#if defined(SIGHTLINE_DEPTH_TESTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_DEPTH_TESTS_INL
#undef SIGHTLINE_DEPTH_TESTS_INL
#else
#define SIGHTLINE_DEPTH_TESTS_INL
#endif

#include <bit>

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/project_boxes-inl.hpp"
#include "cpu/occlusion/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

HWY_INLINE bool rect_is_hidden(const DepthBuffer& buffer, const PixelRect& rect, float nearest) {
    const int last = block_of(rect.right);
    const std::ptrdiff_t step = buffer.stride;
    const float* first_row = buffer.strips[0].floors + block_of(rect.top) * step;
    const float* last_row = buffer.strips[0].floors + block_of(rect.bottom) * step;
    for (int column = block_of(rect.left); column <= last; column += lanes) {
        // Rows are taken from both ends, so that most rectangles need one turn of the loop.
        auto least = splat(1e30F);
        const float *upper = first_row, *lower = last_row;
        for (std::ptrdiff_t left = last_row - first_row;; left -= 4 * step) {
            const std::ptrdiff_t inward = std::min(step, left);
            const auto at = [&](const float* row) { return hn::LoadU(Floats(), row + column); };
            least = hn::Min(least, hn::Min(hn::Min(at(upper), at(upper + inward)),
                                           hn::Min(at(lower), at(lower - inward))));
            if (left < 4 * step) break;
            upper += 2 * step;
            lower -= 2 * step;
        }
        const auto shows = hn::And(hn::Le(least, splat(nearest)),
                                   is_less(count_from(0), splat(last + 1 - column)));
        if (any_of(shows)) return false;
    }
    return true;
}

HWY_NOINLINE bool hides_rect(const DepthBuffer& buffer, const PixelRect& rect, float nearest) {
    return rect_is_hidden(buffer, rect, nearest);
}

HWY_NOINLINE std::uint64_t cull_rects(const DepthBuffer& buffer, const BoxGroup& group,
                                      std::uint64_t wanted, ScreenBoxes& boxes) {
    for (int lane = 0; lane < ScreenBoxes::size && wanted >> lane != 0; lane += lanes) {
        if ((wanted >> lane & ((1U << lanes) - 1)) != 0) {
            BoxProjector(group, lane).store(buffer, boxes);
        }
    }
    std::uint64_t shown = 0;
    for (; wanted != 0; wanted &= wanted - 1) {
        const int lane = std::countr_zero(wanted);
        const bool hidden = rect_is_hidden(buffer, boxes.rect(lane), boxes.nearest[lane]);
        shown |= static_cast<std::uint64_t>(!hidden) << lane;
    }
    return shown;
}

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
