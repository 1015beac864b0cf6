// Picks the polygons of a mesh that are worth a trial. It is included once for each SIMD target.
#if defined(SIGHTLINE_CHOOSE_POLYGONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_CHOOSE_POLYGONS_INL
#undef SIGHTLINE_CHOOSE_POLYGONS_INL
#else
#define SIGHTLINE_CHOOSE_POLYGONS_INL
#endif

#include <bit>

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

/// Judges polygons by their centres, areas and radii. A wrong guess costs only time or tightness.
class PolygonChooser {
public:
    HWY_INLINE PolygonChooser(const DepthBuffer& buffer, const PolygonQuery& query)
        : buffer_(buffer), query_(query) {}

    /// A bit for each of a vector of polygons.
    [[nodiscard]] HWY_INLINE std::uint32_t choose(std::uint32_t first) const {
        const auto load = [&](int column) {
            return hn::LoadU(Floats(), query_.sketches + column * query_.stride + first);
        };
        const FloatVec centre[3] = {load(0), load(1), load(2)};
        const auto radius = load(6);
        const auto at_centre = [&](const glm::vec4& row) {
            auto sum = splat(row.w);
            for (int axis = 0; axis < 3; ++axis)
                sum = add_product(sum, centre[axis], splat(row[axis]));
            return sum;
        };
        auto area = splat(0.0F);
        for (int axis = 0; axis < 3; ++axis) {
            area = add_product(
                area, load(3 + axis),
                add_product(splat(query_.facing[axis]), centre[axis], splat(query_.facing.w)));
        }
        if (query_.either_side) area = hn::Abs(area);

        // Around the eye, the centre's own w says little.
        const auto w = at_centre(query_.rows[3]);
        const auto w_radius = hn::Mul(radius, splat(query_.w_gain));
        const auto least_w = hn::Mul(w_radius, splat(0.25F));
        const auto per_w = hn::Div(splat(1.0F), hn::IfThenElse(hn::Gt(w, least_w), w, least_w));
        area = hn::Mul(hn::Mul(area, per_w), hn::Mul(per_w, per_w));
        auto worthy = hn::And(
            hn::Gt(area, splat(query_.least_pixels)),
            is_less(count_from(static_cast<int>(first)), splat(static_cast<int>(query_.count))));
        if (!any_of(worthy)) return 0;

        const auto x = at_centre(query_.rows[0]);
        const auto y = at_centre(query_.rows[1]);
        const auto reach = hn::Mul(radius, splat(query_.pixel_gain));
        const auto in_view = [&](FloatVec along, int pixels) {
            const auto half = hn::Mul(w, splat(static_cast<float>(pixels) / 2));
            return hn::Lt(hn::Abs(hn::Sub(along, half)), hn::Add(half, reach));
        };
        worthy = hn::And(worthy, hn::And(in_view(x, buffer_.width), in_view(y, buffer_.height)));

        alignas(64) float values[5][max_lanes];
        hn::Store(hn::Mul(x, per_w), Floats(), values[0]);
        hn::Store(hn::Mul(y, per_w), Floats(), values[1]);
        hn::Store(hn::Mul(at_centre(query_.rows[2]), per_w), Floats(), values[2]);
        hn::Store(area, Floats(), values[3]);
        hn::Store(hn::Mul(hn::Mul(radius, splat(query_.pixels_per_unit)), per_w), Floats(),
                  values[4]);
        std::uint32_t chosen = 0;
        for (std::uint32_t left = bits_of(worthy); left != 0; left &= left - 1) {
            const int lane = std::countr_zero(left);
            chosen |= std::uint32_t{is_wanted(values[0][lane], values[1][lane], values[2][lane],
                                              values[3][lane], values[4][lane])}
                      << lane;
        }
        return chosen;
    }

private:
    [[nodiscard]] HWY_INLINE bool is_wanted(float x, float y, float nearness, float pixels,
                                            float radius) const {
        if (pixels > query_.large_pixels) return true;
        if (!std::isfinite(x + y + radius)) return false;
        const auto within = [](float at, int size) {
            return static_cast<int>(pick_min(pick_max(at, 0.0F), static_cast<float>(size - 1)));
        };
        const int width = buffer_.width;
        const int height = buffer_.height;
        if (buffer_.rough_nearness(within(x, width), within(y, height)) * query_.least_gain >
            nearness) {
            return false;
        }
        // A sliver covers little of its circle.
        radius = pick_min(radius, std::sqrt(pixels));
        const PixelRect around{within(x - radius, width), within(y - radius, height),
                               within(x + radius, width), within(y + radius, height)};
        return pixels * query_.demand->behind(around, nearness) > query_.least_worth;
    }

    const DepthBuffer& buffer_;
    const PolygonQuery& query_;
};

HWY_NOINLINE void choose_polygons(const DepthBuffer& buffer, const PolygonQuery& query,
                                  std::uint64_t* chosen) {
    const PolygonChooser chooser(buffer, query);
    for (std::uint32_t first = 0; first < query.count; first += 64) {
        std::uint64_t word = 0;
        for (std::uint32_t bit = 0; bit < std::min(query.count - first, 64U); bit += lanes) {
            word |= std::uint64_t{chooser.choose(first + bit)} << bit;
        }
        chosen[first / 64] = word;
    }
}

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
