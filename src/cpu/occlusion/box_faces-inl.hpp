// Finds the outlines and the front faces of oriented boxes. It is included once for each SIMD
// target.
#if defined(SIGHTLINE_BOX_FACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_BOX_FACES_INL
#undef SIGHTLINE_BOX_FACES_INL
#else
#define SIGHTLINE_BOX_FACES_INL
#endif

#include "cpu/occlusion/kernels.hpp"
#include "cpu/occlusion/spans-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::inline raster::HWY_NAMESPACE {

/// The outline and the front faces of a vector of boxes, by box. Nothing of a box is outside one of
/// its edges, or nearer than one of its planes or than `nearest`.
struct BoxFaces {
    static constexpr int edge_count = 6;
    static constexpr int plane_count = 3;

    template <int count>
    using Values = float[count][max_lanes];

    alignas(64) Values<edge_count> slopes, lefts, rights;    ///< As in `HalfPlane`.
    alignas(64) Values<plane_count> nearness, per_x, per_y;  ///< As in `DepthPlane`.
    alignas(64) float anchor_x[max_lanes], anchor_y[max_lanes], nearest[max_lanes];
    alignas(64) float farthest[max_lanes];  ///< About. It bounds nothing.
    std::uint32_t usable;                   ///< The others hold the eye, or are not finite.
};

/// A point (x, y, w) after projection, or the factors of a linear function of such points.
struct Triple {
    HWY_INLINE Triple() {}  // An implicit one would lack the SIMD target.
    HWY_INLINE Triple(FloatVec at_x, FloatVec at_y, FloatVec at_w) : x(at_x), y(at_y), w(at_w) {}

    FloatVec x, y, w;
};

HWY_INLINE FloatVec dot(const Triple& a, const Triple& b) {
    return add_product(add_product(hn::Mul(a.x, b.x), a.y, b.y), a.w, b.w);
}

HWY_INLINE Triple cross(const Triple& a, const Triple& b) {
    return {hn::Sub(hn::Mul(a.y, b.w), hn::Mul(a.w, b.y)),
            hn::Sub(hn::Mul(a.w, b.x), hn::Mul(a.x, b.w)),
            hn::Sub(hn::Mul(a.x, b.y), hn::Mul(a.y, b.x))};
}

HWY_INLINE Triple scaled(const Triple& a, FloatVec factor) {
    return {hn::Mul(a.x, factor), hn::Mul(a.y, factor), hn::Mul(a.w, factor)};
}

HWY_INLINE Triple add_scaled(const Triple& sum, const Triple& a, FloatVec factor) {
    return {add_product(sum.x, a.x, factor), add_product(sum.y, a.y, factor),
            add_product(sum.w, a.w, factor)};
}

HWY_INLINE Triple absolute(const Triple& a) {
    return {hn::Abs(a.x), hn::Abs(a.y), hn::Abs(a.w)};
}

/// Each edge and plane is first estimated, and then moved until all of the box is on its inner
/// side. That second step alone makes it a bound, and it only adds up products whose rounding
/// `errors_` allows for. So an estimate that cancellation has spoilt is loose, but never wrong.
/// Nothing is divided by a corner's w, so a box may reach behind the eye.
class FaceFinder {
public:
    HWY_INLINE FaceFinder(const ScreenSpace& screen, const Occludees& boxes, int first)
        : depth_step_(splat(screen.depth_step)) {
        const auto load = [&](const Occludees::Values& values) {
            return hn::Load(Floats(), &values[first]);
        };
        const auto half = splat(0.5F);
        anchor_x_ = hn::Mul(hn::Add(load(boxes.left), load(boxes.right)), half);
        anchor_y_ = hn::Mul(hn::Add(load(boxes.top), load(boxes.bottom)), half);
        reach_ = hn::Add(load(boxes.margin_pixels), splat(screen.reach_pixels));
        const auto beyond = hn::Add(reach_, splat(1.0F));
        extent_ = {hn::Add(hn::Sub(load(boxes.right), anchor_x_), beyond),
                   hn::Add(hn::Sub(load(boxes.bottom), anchor_y_), beyond), splat(1.0F)};
        nearest_ = load(boxes.nearest);
        project(screen, boxes, first);
        for (int axis = 0; axis < 3; ++axis) {
            across_[axis] = cross(axes_[next(axis)], axes_[next(axis + 1)]);
            through_centre_[axis] = cross(centre_, axes_[axis]);
            centre_across_[axis] = dot(centre_, across_[axis]);
        }
        volume_ = dot(axes_[0], across_[0]);
        for (int axis = 0; axis < 3; ++axis) {
            const auto faces_eye = hn::Gt(hn::Abs(centre_across_[axis]), hn::Abs(volume_));
            const auto away = hn::Xor(centre_across_[axis], hn::And(volume_, splat(-0.0F)));
            front_[axis] = hn::IfThenElseZero(faces_eye, hn::Neg(hn::CopySign(splat(1.0F), away)));
        }
    }

    HWY_INLINE void store(BoxFaces& faces) {
        const auto least_w = find_least_w();
        faces.usable = bits_of(hn::And(finite_, hn::Gt(least_w, splat(tiny))));
        per_least_w_ = hn::Div(splat(1.0F + 0x1p-16F), least_w);
        hn::Store(anchor_x_, Floats(), faces.anchor_x);
        hn::Store(anchor_y_, Floats(), faces.anchor_y);
        store_depth_range(faces);
        for (int axis = 0; axis < 3; ++axis) {
            store_plane(axis, faces);
            // The outline runs between a face that looks at the eye and one that does not. Beside
            // a lone front face, both its edges do.
            const auto u = front_[next(axis)];
            const auto v = front_[next(axis + 1)];
            const auto both = hn::Gt(hn::Abs(hn::Mul(u, v)), splat(0.0F));
            store_edge(axis, hn::IfThenElse(both, u, hn::Add(u, hn::Abs(v))),
                       hn::IfThenElse(both, hn::Neg(v), hn::Add(v, hn::Abs(u))), 2 * axis, faces);
            store_edge(axis, hn::IfThenElse(both, hn::Neg(u), hn::Sub(u, hn::Abs(v))),
                       hn::IfThenElse(both, v, hn::Sub(v, hn::Abs(u))), 2 * axis + 1, faces);
        }
    }

private:
    static constexpr float tiny = 1e-15F;
    static constexpr float extreme = 1e20F;
    /// Sixteen roundings of a float: no term of a bound goes through as many.
    static constexpr float rounding = 0x1p-20F;

    static constexpr int next(int axis) { return (axis + 1) % 3; }

    HWY_INLINE void project(const ScreenSpace& screen, const Occludees& boxes, int first) {
        FloatVec sizes[3];
        auto distance = splat(static_cast<float>(screen.magnitude));
        for (int axis = 0; axis < 3; ++axis) {
            sizes[axis] = splat(0.0F);
            for (const auto& vector : boxes.vectors) {
                sizes[axis] =
                    hn::Add(sizes[axis], hn::Abs(hn::Load(Floats(), &vector[axis][first])));
            }
            distance = hn::Add(distance, sizes[axis]);
        }
        const auto padding = add_product(
            hn::Add(hn::Load(Floats(), &boxes.slack[first]), splat(screen.depth_tolerance)),
            distance, splat(static_cast<float>(host_rounding)));

        FloatVec rows[4][4];  // The centre and the half axes, each in x, y, n and w.
        FloatVec errors[4];
        for (int row = 0; row < 4; ++row) {
            const auto offset = splat(screen.to_screen_floats[3][row]);
            errors[row] = hn::Mul(hn::Abs(offset), splat(rounding));
            for (int vector = 0; vector < 4; ++vector) {
                rows[vector][row] = vector == 0 ? offset : splat(0.0F);
            }
            for (int axis = 0; axis < 3; ++axis) {
                const auto factor = splat(screen.to_screen_floats[axis][row]);
                errors[row] = add_product(errors[row], hn::Abs(factor),
                                          add_product(padding, sizes[axis], splat(rounding)));
                for (int vector = 0; vector < 4; ++vector) {
                    rows[vector][row] =
                        add_product(rows[vector][row], factor,
                                    hn::Load(Floats(), &boxes.vectors[vector][axis][first]));
                }
            }
        }
        const auto from_anchor = [&](const FloatVec(&point)[4]) {
            return Triple{hn::Sub(point[0], hn::Mul(anchor_x_, point[3])),
                          hn::Sub(point[1], hn::Mul(anchor_y_, point[3])), point[3]};
        };
        centre_ = from_anchor(rows[0]);
        centre_n_ = rows[0][2];
        for (int axis = 0; axis < 3; ++axis) {
            axes_[axis] = from_anchor(rows[axis + 1]);
            axes_n_[axis] = rows[axis + 1][2];
        }
        errors_ = {add_product(errors[0], anchor_x_, errors[3]),
                   add_product(errors[1], anchor_y_, errors[3]), errors[3]};
        n_error_ = errors[2];
        // Below this, the products of three coordinates are finite.
        finite_ = hn::Lt(hn::Add(hn::Add(errors_.x, errors_.y), hn::Add(errors_.w, n_error_)),
                         splat(1e12F * rounding));
    }

    /// At most the least that a function takes on the box.
    [[nodiscard]] HWY_INLINE FloatVec least_of(const Triple& function) const {
        auto radius = dot(absolute(function), errors_);
        for (const Triple& axis : axes_) radius = hn::Add(radius, hn::Abs(dot(function, axis)));
        return hn::Sub(dot(function, centre_), radius);
    }

    /// Likewise for a function less n.
    [[nodiscard]] HWY_INLINE FloatVec least_above_n(const Triple& function) const {
        auto radius = hn::Add(dot(absolute(function), errors_), n_error_);
        for (int axis = 0; axis < 3; ++axis) {
            radius = hn::Add(radius, hn::Abs(hn::Sub(dot(function, axes_[axis]), axes_n_[axis])));
        }
        return hn::Sub(hn::Sub(dot(function, centre_), centre_n_), radius);
    }

    /// What to add to a function of pixels whose `least_of` is given, to keep it from being
    /// negative on the box. It passes a NaN on.
    [[nodiscard]] HWY_INLINE FloatVec shortfall(FloatVec least) const {
        return hn::IfThenZeroElse(hn::Gt(least, splat(0.0F)),
                                  hn::Mul(hn::Neg(least), per_least_w_));
    }

    /// Of the points of the box that lie in its rectangle. A function that is at least m on the
    /// box, and at most k in the rectangle where w is 1, shows that w is at least m / k.
    [[nodiscard]] HWY_INLINE FloatVec find_least_w() const {
        auto least = least_of({splat(0.0F), splat(0.0F), splat(1.0F)});
        const auto is_deep = hn::Lt(hn::Mul(least, splat(4.0F)), hn::Abs(centre_.w));
        if (!any_of(is_deep)) return least;
        for (int axis = 0; axis < 3; ++axis) {
            const Triple inward =
                scaled(across_[axis], hn::CopySign(splat(1.0F), centre_across_[axis]));
            const auto greatest = dot(absolute(inward), extent_);
            const auto bound = hn::Div(least_of(inward), greatest);
            const auto better = hn::And(hn::Gt(greatest, splat(tiny)), hn::Gt(bound, least));
            least = hn::IfThenElse(hn::And(is_deep, better), bound, least);
        }
        return least;
    }

    /// The nearness of a plane at the anchor, once it bounds the box at every sample.
    [[nodiscard]] HWY_INLINE FloatVec bounding_nearness(const Triple& plane) const {
        const auto nearness = hn::Add(plane.w, shortfall(least_above_n(plane)));
        const auto steepness = hn::Add(hn::Abs(plane.x), hn::Abs(plane.y));
        return hn::Add(nearness,
                       add_product(add_product(depth_step_, steepness, reach_), hn::Abs(nearness),
                                   splat(ScreenSpace::depth_rounding)));
    }

    HWY_INLINE void store_depth_range(BoxFaces& faces) const {
        const auto zero = splat(0.0F);
        const auto own = bounding_nearness({zero, zero, hn::Div(centre_n_, hn::Abs(centre_.w))});
        const auto nearest = hn::IfThenElse(hn::Lt(own, nearest_), own, nearest_);
        hn::Store(hn::Max(nearest, zero), Floats(), faces.nearest);

        auto n = centre_n_;
        auto w = centre_.w;
        for (int axis = 0; axis < 3; ++axis) {
            n = hn::Sub(n, hn::Abs(axes_n_[axis]));
            w = hn::Add(w, hn::Abs(axes_[axis].w));
        }
        hn::Store(hn::Div(n, w), Floats(), faces.farthest);
    }

    HWY_INLINE void store_plane(int axis, BoxFaces& faces) const {
        const int u = next(axis);
        const int v = next(axis + 1);
        const auto side = front_[axis];
        Triple plane = scaled(across_[axis], add_product(centre_n_, axes_n_[axis], side));
        plane = add_scaled(plane, across_[u], hn::Mul(side, axes_n_[u]));
        plane = add_scaled(plane, across_[v], hn::Mul(side, axes_n_[v]));
        plane = add_scaled(plane, through_centre_[v], hn::Neg(axes_n_[u]));
        plane = add_scaled(plane, through_centre_[u], axes_n_[v]);
        plane =
            scaled(plane, hn::Div(splat(1.0F), add_product(centre_across_[axis], volume_, side)));

        const auto nearness = bounding_nearness(plane);
        const auto size = hn::Add(hn::Add(hn::Abs(plane.x), hn::Abs(plane.y)), hn::Abs(nearness));
        const auto usable =
            hn::And(hn::Gt(hn::Abs(side), splat(0.0F)), hn::Lt(size, splat(extreme)));
        hn::Store(hn::IfThenElse(usable, nearness, splat(extreme)), Floats(), faces.nearness[axis]);
        hn::Store(hn::IfThenElseZero(usable, plane.x), Floats(), faces.per_x[axis]);
        hn::Store(hn::IfThenElseZero(usable, plane.y), Floats(), faces.per_y[axis]);
    }

    /// The edge along `axis`, on the given sides of the other two.
    HWY_INLINE void store_edge(int axis, FloatVec u_side, FloatVec v_side, int index,
                               BoxFaces& faces) const {
        const int u = next(axis);
        const int v = next(axis + 1);
        const Triple line = add_scaled(add_scaled(through_centre_[axis], across_[u], v_side),
                                       across_[v], hn::Neg(u_side));
        const auto at_centre =
            hn::Sub(hn::Mul(centre_across_[u], v_side), hn::Mul(centre_across_[v], u_side));
        const auto tilt = hn::Mul(hn::Abs(line.y), splat(0x1p-32F));
        const auto rise = hn::IfThenElse(hn::Lt(hn::Abs(line.x), tilt), tilt, line.x);
        // As a function of pixels that rises by 1 along a row, toward the inside.
        const auto inward =
            hn::CopySign(splat(1.0F), hn::Xor(rise, hn::And(at_centre, splat(-0.0F))));
        const auto factor = hn::Div(inward, rise);
        const Triple inside{inward, hn::Mul(line.y, factor), hn::Mul(line.w, factor)};

        const auto at_anchor = add_product(hn::Add(inside.w, shortfall(least_of(inside))), reach_,
                                           hn::Add(hn::Abs(inside.y), splat(1.0F)));
        const auto usable = hn::Lt(hn::Add(hn::Abs(at_anchor), hn::Abs(inside.y)), splat(extreme));
        const auto x = hn::Sub(anchor_x_, hn::Mul(at_anchor, inward));
        const auto bounds_left = hn::Gt(inward, splat(0.0F));
        constexpr float unbounded = HalfPlane::unbounded;
        hn::Store(hn::IfThenElseZero(usable, hn::Neg(hn::Mul(inside.y, inward))), Floats(),
                  faces.slopes[index]);
        hn::Store(hn::IfThenElse(hn::And(usable, bounds_left), x, splat(-unbounded)), Floats(),
                  faces.lefts[index]);
        hn::Store(hn::IfThenElse(hn::AndNot(bounds_left, usable), x, splat(unbounded)), Floats(),
                  faces.rights[index]);
    }

    FloatVec depth_step_, anchor_x_, anchor_y_, reach_, nearest_, per_least_w_;
    Triple extent_;  ///< Of the rectangle's samples, from the anchor.
    /// x and y count from the anchor.
    Triple centre_, axes_[3];
    FloatVec centre_n_, axes_n_[3];
    /// How far the host's coordinates may be from these, plus all that our sums can lose of them.
    Triple errors_;
    FloatVec n_error_;
    FloatMask finite_;
    Triple through_centre_[3];  ///< The centre crossed with each axis.
    Triple across_[3];          ///< The other two axes crossed.
    FloatVec centre_across_[3], volume_;
    FloatVec front_[3];  ///< For each axis, the side whose face looks at the eye, or 0.
};

}  // namespace sightline::inline raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
