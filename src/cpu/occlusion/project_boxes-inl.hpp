// Projects boxes to rectangles. It is included once for each SIMD target.
#if defined(SIGHTLINE_PROJECT_BOXES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_PROJECT_BOXES_INL
#undef SIGHTLINE_PROJECT_BOXES_INL
#else
#define SIGHTLINE_PROJECT_BOXES_INL
#endif

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/screen_space.hpp"
#include "cpu/occlusion/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

/// One row of the projection, applied to boxes: its value at their centres, and its step along
/// each of their half axes.
struct ProjectedRow {
    HWY_INLINE ProjectedRow() {}  // An implicit one would lack the SIMD target.

    FloatVec centre;
    FloatVec steps[3];

    /// Bit i of `corner` picks the side along axis i.
    [[nodiscard]] HWY_INLINE FloatVec at_corner(int corner) const {
        const auto step = [&](FloatVec from, int axis) {
            return (corner >> axis & 1) != 0 ? hn::Add(from, steps[axis])
                                             : hn::Sub(from, steps[axis]);
        };
        return step(step(step(centre, 2), 1), 0);
    }

    [[nodiscard]] HWY_INLINE FloatVec radius() const {
        return hn::Add(hn::Add(hn::Abs(steps[2]), hn::Abs(steps[1])), hn::Abs(steps[0]));
    }
};

/// Projects one vector of boxes.
class BoxProjector {
public:
    HWY_INLINE BoxProjector(const BoxGroup& group, int lane) : group_(group), lane_(lane) {
        const auto size = [&](int axis) { return hn::Add(hn::Abs(centre(axis)), half(axis)); };
        const auto distance = hn::Add(hn::Add(size(0), size(1)), size(2));
        const auto padding =
            hn::Add(splat(group.padding), hn::Mul(distance, splat(group.relative_padding)));
        project_row(0, padding, x_);
        project_row(1, padding, y_);
        project_row(2, padding, n_);
        project_row(3, padding, w_);
    }

    HWY_INLINE void store(const DepthBuffer& buffer, ScreenBoxes& boxes) const {
        constexpr float huge = 1e30F;
        auto left = splat(huge);
        auto top = left;
        auto right = splat(-huge);
        auto bottom = right;
        auto nearest = splat(0.0F);
        for (int corner = 0; corner < 8; ++corner) {
            const auto per_w = hn::Div(splat(1.0F), w_.at_corner(corner));
            const auto x = hn::Mul(x_.at_corner(corner), per_w);
            const auto y = hn::Mul(y_.at_corner(corner), per_w);
            left = hn::Min(left, x);
            right = hn::Max(right, x);
            top = hn::Min(top, y);
            bottom = hn::Max(bottom, y);
            nearest = hn::Max(nearest, hn::Mul(n_.at_corner(corner), per_w));
        }

        // Only these lanes are free of infinities and NaNs, which targets treat differently.
        const auto size = [](const ProjectedRow& row) {
            return hn::Add(hn::Abs(row.centre), row.radius());
        };
        const auto least_w = hn::Sub(w_.centre, w_.radius());
        const auto all = hn::Add(hn::Add(size(x_), size(y_)), hn::Add(size(n_), size(w_)));
        const auto in_front =
            hn::And(hn::Lt(all, splat(huge)), hn::Lt(hn::Mul(all, splat(0x1p-32F)), least_w));

        nearest = hn::Add(hn::Mul(nearest, splat(1 + ScreenSpace::depth_rounding)),
                          splat(group_.depth_step));
        hn::Store(hn::IfThenElse(in_front, nearest, splat(huge)), Floats(), &boxes.nearest[lane_]);
        hn::Store(hn::IfThenElseZero(in_front, least_w), Floats(), &boxes.least_w[lane_]);
        store_range(in_front, left, right, buffer.width, &boxes.left[lane_], &boxes.right[lane_]);
        store_range(in_front, top, bottom, buffer.height, &boxes.top[lane_], &boxes.bottom[lane_]);
    }

private:
    [[nodiscard]] HWY_INLINE FloatVec centre(int axis) const {
        return hn::Load(Floats(), group_.centres[axis] + lane_);
    }

    [[nodiscard]] HWY_INLINE FloatVec half(int axis) const {
        return hn::Load(Floats(), group_.halves[axis] + lane_);
    }

    HWY_INLINE void project_row(int row, FloatVec padding, ProjectedRow& projected) const {
        projected.centre = splat(group_.to_screen[3][row]);
        for (int axis = 0; axis < 3; ++axis) {
            const auto factor = splat(group_.to_screen[axis][row]);
            projected.steps[axis] = hn::Mul(hn::Add(half(axis), padding), factor);
            projected.centre = hn::Add(projected.centre, hn::Mul(centre(axis), factor));
        }
    }

    /// Rounds down, into the viewport.
    static HWY_INLINE IntVec to_pixel(FloatVec x, int pixels) {
        const auto last = splat(static_cast<float>(pixels - 1));
        return hn::ConvertTo(Ints(), hn::Min(hn::Max(x, splat(0.0F)), last));
    }

    /// A box between two pixel centres takes both, so that only an occluder ever culls it.
    HWY_INLINE void store_range(hn::Mask<Floats> in_front, FloatVec low, FloatVec high, int pixels,
                                std::int32_t* firsts, std::int32_t* lasts) const {
        const auto reach = splat(group_.reach_pixels);
        const auto after_low = hn::Add(hn::Sub(low, reach), splat(1.0F));
        const auto first = to_pixel(hn::IfThenElseZero(in_front, after_low), pixels);
        const auto last =
            to_pixel(hn::IfThenElse(in_front, hn::Add(high, reach), splat(1e9F)), pixels);
        hn::Store(hn::Min(first, last), Ints(), firsts);
        hn::Store(hn::Max(first, last), Ints(), lasts);
    }

    const BoxGroup& group_;
    const int lane_;
    ProjectedRow x_, y_, n_, w_;
};

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
