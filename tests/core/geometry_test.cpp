#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/oracle.hpp"
#include "core/support.hpp"
#include "sightline/frustum.hpp"

namespace sightline::test {
namespace {

using testing::HasSubstr;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr std::array<ClipConvention, 4> conventions{{{DepthRange::zero_to_one, false},
                                                     {DepthRange::zero_to_one, true},
                                                     {DepthRange::minus_one_to_one, false},
                                                     {DepthRange::minus_one_to_one, true}}};

Frustum frustum_of(const Camera& camera) {
    return require(Frustum::from_view(view_of(camera)));
}

Matrix4 product(const Matrix4& left, const Matrix4& right) {
    Matrix4 result{};
    for (int element = 0; element < 16; ++element) {
        for (int term = 0; term < 4; ++term) {
            result[element] += left[term * 4 + element % 4] * right[element / 4 * 4 + term];
        }
    }
    return result;
}

TEST(Frustum, TheNearAndFarPlanesAreRightInEveryConvention) {
    for (const ClipConvention& clip : conventions) {
        for (const float height : {0.0F, 20.0F}) {
            const Frustum frustum = frustum_of(
                {.near_distance = 1, .far_distance = 100, .parallel_height = height, .clip = clip});
            EXPECT_EQ(frustum.classify(Sphere{{0, 0, -0.7F}, 0.1F}), Containment::outside);
            EXPECT_EQ(frustum.classify(Sphere{{0, 0, -1}, 0.1F}), Containment::crossing);
            EXPECT_EQ(frustum.classify(Sphere{{0, 0, -1.2F}, 0.1F}), Containment::inside);
            EXPECT_EQ(frustum.classify(Sphere{{0, 0, -99.8F}, 0.1F}), Containment::inside);
            EXPECT_EQ(frustum.classify(Sphere{{0, 0, -100.2F}, 0.1F}), Containment::outside);
        }
    }
}

TEST(Frustum, ADistantOrInfiniteFarPlaneLosesNothing) {
    for (const ClipConvention& clip : conventions) {
        for (const float far_distance : {1e18F, infinity}) {
            const Frustum frustum =
                frustum_of({.near_distance = 0.05F, .far_distance = far_distance, .clip = clip});
            EXPECT_EQ(frustum.classify(Sphere{{0, 0, -1e9F}, 1e8F}), Containment::inside);
            for (const Plane& plane : frustum.planes()) {
                EXPECT_NEAR(std::hypot(plane.normal[0], plane.normal[1], plane.normal[2]), 1,
                            1e-12);
            }
        }
    }
}

TEST(Frustum, KeepsWhatAHostsFloatsPutInsideTheNearPlaneOfADeepParallelView) {
    const View view = view_of({.near_distance = 1,
                               .far_distance = 1e7F,
                               .parallel_height = 10,
                               .clip = {DepthRange::minus_one_to_one}});
    const Frustum frustum = require(Frustum::from_view(view));
    float nearest_drawn = -1;
    while (view.projection[10] * (nearest_drawn + 0.01F) + view.projection[14] >= -1) {
        nearest_drawn += 0.01F;
    }
    EXPECT_NE(frustum.classify(Sphere{{0, 0, nearest_drawn}, 0}), Containment::outside);
    EXPECT_EQ(frustum.classify(Sphere{{0, 0, 20}, 0}), Containment::outside);
}

TEST(Frustum, DepthToleranceMovesTheFarPlaneOut) {
    View view = view_of({.far_distance = 100});
    view.depth_tolerance = 2;
    const Frustum frustum = require(Frustum::from_view(view));
    EXPECT_EQ(frustum.classify(Sphere{{0, 0, -101}, 0}), Containment::inside);
    EXPECT_EQ(frustum.classify(Sphere{{0, 0, -103}, 0}), Containment::outside);
}

TEST(Frustum, ABeamWithNoCornerInViewCrosses) {
    EXPECT_EQ(frustum_of({}).classify(Box{{-100, -0.5F, -10.5F}, {100, 0.5F, -9.5F}}),
              Containment::crossing);
}

TEST(Frustum, AShapeThatIsNotFiniteIsNeverOutside) {
    const Frustum frustum = frustum_of({});
    EXPECT_EQ(frustum.classify(Box{{0, 0, 5}, {infinity, 1, 6}}), Containment::crossing);
    EXPECT_EQ(frustum.classify(Sphere{{std::nanf(""), 0, 5}, 1}), Containment::crossing);
}

TEST(Frustum, OrientedBoxesAgreeWithTheOracleForAnyCombinedMatrix) {
    Random random(1);
    std::array<int, 3> seen{};
    for (int trial = 0; trial < 200; ++trial) {
        View view = view_of(random_camera(random, {}, 0));
        view.view[12] = random.between(-20, 20);
        view.projection[2] = random.one_in(3) ? view.projection[14] * 0.01F : 0;  // Oblique.
        view.projection = product(view.projection, view.view);
        view.view = identity_matrix;
        const Frustum frustum = require(Frustum::from_matrix(view.projection, view.clip));

        for (int shape = 0; shape < 100; ++shape) {
            const OrientedBox box{random.vector(80),
                                  {random.vector(9), random.vector(3), random.vector(1)}};
            const Containment result = frustum.classify(box);
            ++seen[static_cast<std::size_t>(result)];
            ASSERT_NE(judge({}, box, view, 0.05),
                      result == Containment::outside ? Verdict::keep : Verdict::drop);
            ASSERT_TRUE(result != Containment::inside ||
                        std::ranges::all_of(corners_of(box, {}), [&](const DVec3& corner) {
                            return is_in_view(corner, view);
                        }));
        }
    }
    EXPECT_THAT(seen, testing::Each(testing::Gt(500)));
}

TEST(Frustum, AClipPlanesNormalMayHaveAnyLength) {
    for (const double length : {1e-300, 1.0, 1e300}) {
        const std::array<Plane, 1> right_of_one{{{{length, 0, 0}, -length}}};
        View view = view_of({});
        view.clip_planes = right_of_one;
        const Frustum frustum = require(Frustum::from_view(view));
        EXPECT_EQ(frustum.classify(Sphere{{0, 0, -10}, 0.5F}), Containment::outside) << length;
        EXPECT_EQ(frustum.classify(Sphere{{2, 0, -10}, 0.5F}), Containment::inside) << length;
    }
}

TEST(Frustum, ABadViewIsRefusedByName) {
    const auto refusal = [](const View& view) { return describe(Frustum::from_view(view)); };
    const std::array<Plane, 7> planes{};
    EXPECT_THAT(refusal({.projection = {}}), HasSubstr("projection matrix is singular"));
    EXPECT_THAT(refusal({.view = {infinity}}), HasSubstr("view matrix is not finite"));
    EXPECT_THAT(refusal({.viewport = {.width = 16385}}), HasSubstr("limit: a viewport of 16385"));
    EXPECT_THAT(refusal({.clip_planes = planes}), HasSubstr("limit: 7 clip planes"));
    EXPECT_THAT(refusal({.clip_planes = std::span(planes).first(1)}), HasSubstr("has no normal"));
    EXPECT_THAT(refusal({.min_pixels = -1}), HasSubstr("min_pixels"));
    EXPECT_THAT(refusal({.projection = {1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2}}),
                HasSubstr("leaves a side of the view open"));
}

}  // namespace
}  // namespace sightline::test
