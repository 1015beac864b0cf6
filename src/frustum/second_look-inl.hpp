// Compiled once for each SIMD target, so its guard toggles with Highway's.
#if defined(SIGHTLINE_SECOND_LOOK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIGHTLINE_SECOND_LOOK_INL
#undef SIGHTLINE_SECOND_LOOK_INL
#else
#define SIGHTLINE_SECOND_LOOK_INL
#endif

#include <limits>

#include "frustum/view_frustum.hpp"
#include "geometry/conversions.hpp"
#include "scene/transform_lanes-inl.hpp"
#include "support/prefetch.hpp"

HWY_BEFORE_NAMESPACE();
namespace sightline::HWY_NAMESPACE {

/// Tests the oriented boxes of the instances that a leaf's own test left in doubt, with the same
/// answers as `ViewFrustum::keeps`. They are few and scattered, so those of several leaves are
/// gathered first: that fills the vectors, and gives memory time to answer. None may have a margin
/// or a range.
class SecondLook {
public:
    SecondLook(const SceneData& scene, const ViewFrustum& frustum, PlaneMask crossed)
        : scene_(scene), frustum_(frustum), crossed_(crossed) {}

    /// By the end of `finish`, clears the lanes of `kept` that the view drops.
    HWY_INLINE void queue(std::uint32_t leaf, LaneMask doubtful, LaneMask& kept) {
        if (doubtful == 0) return;
        if (count_ > capacity - leaf_size) finish();
        const Leaf& group = scene_.hierarchy.leaves[leaf];
        const bool shares_box =
            group.moving && scene_.movers.states[group.block].local_boxes == LocalBoxes::shared;
        const MoverBlock* block = group.moving ? &scene_.movers.blocks[group.block] : nullptr;
        for (; doubtful != 0; doubtful &= doubtful - 1, ++count_) {
            const auto lane = static_cast<std::uint32_t>(std::countr_zero(doubtful));
            doubts_[count_] = {&kept, leaf * leaf_size + lane};
            if (shares_box) {
                boxes_[count_] = &block->shared_box;
                transforms_[count_] = &block->transforms[lane];
                hwy::Prefetch(transforms_[count_]);
            } else {
                boxes_[count_] = nullptr;
                prefetch(instance_of(doubts_[count_]));
                if (block != nullptr) hwy::Prefetch(&block->transforms[lane]);
            }
        }
    }

    HWY_INLINE void finish() {
        if (count_ != 0) test_queued();
    }

private:
    static constexpr std::uint32_t capacity = 2 * leaf_size;

    struct Doubt {
        LaneMask* kept;
        std::uint32_t item;
    };

    [[nodiscard]] HWY_INLINE const InstanceRecord& instance_of(const Doubt& doubt) const {
        return scene_.instances[scene_.hierarchy.lanes[doubt.item / leaf_size]
                                    .slots[doubt.item % leaf_size]];
    }

    HWY_NOINLINE void test_queued() {
        for (std::uint32_t index = 0; index < count_; ++index) {
            if (boxes_[index] != nullptr) continue;
            const InstanceRecord& instance = instance_of(doubts_[index]);
            boxes_[index] = &scene_.local_box(instance);
            transforms_[index] = &instance.transform();
        }
        std::fill_n(&boxes_[count_], vector_lanes, boxes_[0]);
        std::fill_n(&transforms_[count_], vector_lanes, transforms_[0]);
        for (std::uint32_t first = 0; first < count_; first += vector_lanes) test_vector(first);
        count_ = 0;
    }

    HWY_INLINE void test_vector(std::uint32_t first) {
        const FloatTag floats;
        const glm::dvec3& origin = frustum_.origin;
        const auto [basis, offset] =
            load_transforms([at = &transforms_[first]](std::size_t lane) { return at[lane]; },
                            {origin.x, origin.y, origin.z});
        const auto [local_centre, local_axes] =
            load_boxes([at = &boxes_[first]](std::size_t lane) { return at[lane]; });
        const Triple zero = splat(Vec3{});
        const Triple centre = times(basis, local_centre, offset);
        const Basis axes{times(basis, local_axes.x, zero), times(basis, local_axes.y, zero),
                         times(basis, local_axes.z, zero)};
        const Floats reach =
            dot(column_sums(basis),
                times(magnitudes(local_axes), splat(Vec3{1, 1, 1}), magnitudes(local_centre)));

        Floats depth = splat(std::numeric_limits<float>::infinity());
        for (PlaneMask rest = crossed_; rest != 0; rest &= rest - 1) {
            const glm::dvec4& plane = frustum_.planes[std::countr_zero(rest)];
            const Triple normal = splat(to_floats(glm::dvec3(plane)));
            const Floats radius = sum_of(
                magnitudes(Triple{dot(normal, axes.x), dot(normal, axes.y), dot(normal, axes.z)}));
            depth = hn::Min(
                depth,
                hn::Add(dot_add(normal, centre, splat(static_cast<float>(plane.w))), radius));
        }
        // What `keeps` allows for the host's rounding, and more than as much again for our own.
        const Floats size = hn::MulAdd(
            reach, splat(2),
            hn::Add(sum_of(magnitudes(centre)), splat(static_cast<float>(frustum_.magnitude))));
        const Floats slack = hn::Mul(size, splat(static_cast<float>(3 * host_rounding)));
        const LaneMask outside = lanes_of(floats, hn::Lt(depth, hn::Neg(slack)), 0);
        const LaneMask inside = lanes_of(floats, hn::Ge(depth, splat(0)), 0);
        for (LaneMask rest = first_lanes(std::min(count_ - first, vector_lanes)) & ~inside;
             rest != 0; rest &= rest - 1) {
            const int lane = std::countr_zero(rest);
            const Doubt& doubt = doubts_[first + lane];
            if ((outside >> lane & 1) != 0 ||
                !frustum_.keeps(scene_, instance_of(doubt), crossed_)) {
                *doubt.kept &= ~(LaneMask{1} << doubt.item % leaf_size);
            }
        }
    }

    const SceneData& scene_;
    const ViewFrustum& frustum_;
    PlaneMask crossed_;
    std::uint32_t count_ = 0;
    std::array<Doubt, capacity> doubts_;
    std::array<const Transform*, capacity + vector_lanes> transforms_;
    std::array<const OrientedBox*, capacity + vector_lanes>
        boxes_;  ///< Null until the record is read.
};

}  // namespace sightline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
