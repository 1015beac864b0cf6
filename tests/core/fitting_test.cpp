#include "sightline/fitting.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/support.hpp"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Floats = std::vector<float>;

constexpr std::array fits{BoxFit::covariance, BoxFit::hull_covariance, BoxFit::hull_area_covariance,
                          BoxFit::minimum};

glm::dvec3 to_glm(const Vec3& vector) {
    return glm::make_vec3(vector.data());
}

double area_of(const Floats& points, const FitDesc& desc) {
    const OrientedBox box = require(fit_oriented_box({points}, desc));
    const auto half = [&](int axis) { return glm::length(to_glm(box.half_axes[axis])); };
    return 8 * (half(0) * half(1) + half(1) * half(2) + half(2) * half(0));
}

bool holds(const OrientedBox& box, const Floats& points) {
    const glm::dmat3 to_unit = glm::inverse(
        glm::dmat3(to_glm(box.half_axes[0]), to_glm(box.half_axes[1]), to_glm(box.half_axes[2])));
    for (std::size_t at = 0; at < points.size(); at += 3) {
        const glm::dvec3 offset = glm::dvec3(glm::make_vec3(&points[at])) - to_glm(box.centre);
        if (!glm::all(glm::lessThanEqual(glm::abs(to_unit * offset), glm::dvec3(1)))) return false;
    }
    return true;
}

bool holds(const Sphere& sphere, const Floats& points) {
    for (std::size_t at = 0; at < points.size(); at += 3) {
        const glm::dvec3 point = glm::make_vec3(&points[at]);
        if (!(glm::distance(point, to_glm(sphere.centre)) <= sphere.radius)) return false;
    }
    return true;
}

/// Places points from the cube -1..1 in a box with these half sides, turned askew.
class TurnedCloud {
public:
    explicit TurnedCloud(const glm::vec3& half, float distance = 3)
        : place_(glm::scale(
              glm::rotate(glm::translate(glm::mat4(1), glm::vec3(distance)), 1.0F, {1, 2, 3}),
              half)) {}

    TurnedCloud& add(const Vec3& point) {
        const glm::vec4 placed = place_ * glm::vec4(point[0], point[1], point[2], 1);
        points.insert(points.end(), {placed.x, placed.y, placed.z});
        return *this;
    }

    TurnedCloud& add_corners() {
        for (const float x : {-1.0F, 1.0F}) {
            add({x, -1, -1}).add({x, -1, 1}).add({x, 1, -1}).add({x, 1, 1});
        }
        return *this;
    }

    Floats points;

private:
    glm::mat4 place_;
};

TEST(Fitting, EveryVolumeHoldsSolidFlatCollinearAndRepeatedPoints) {
    Random random(6);
    std::vector<Floats> inputs{{1, 2, 3}, {0, 0, 1, 0, 0, 2}, {0, 0, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1}};
    for (const glm::vec3& half : {glm::vec3(3, 2, 1), {3, 2, 0}, {3, 0, 0}, {0, 0, 0}}) {
        for (const float distance : {3.0F, 1e5F}) {
            for (const int count : {2, 3, 4, 5, 300}) {
                TurnedCloud cloud(half, distance);
                for (int point = 0; point < count; ++point) cloud.add(random.vector(1));
                inputs.push_back(cloud.points);
            }
        }
    }
    testing::internal::CaptureStderr();
    for (const Floats& points : inputs) {
        EXPECT_TRUE(holds(require(fit_sphere({points})), points));
        for (const BoxFit fit : fits) {
            EXPECT_TRUE(holds(require(fit_oriented_box({points}, {fit})), points));
            EXPECT_LE(area_of(points, {}), area_of(points, {fit}) * 1.001 + 1e-4);
        }
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Fitting, EveryFitFindsATurnedBoxOrRectangle) {
    for (const BoxFit fit : fits) {
        EXPECT_NEAR(area_of(TurnedCloud({3, 2, 1}).add_corners().points, {fit}), 88, 0.01);
        EXPECT_NEAR(area_of(TurnedCloud({3, 2, 0}).add_corners().points, {fit}), 48, 0.01);
    }
}

TEST(Fitting, DetailInsideMisleadsOnlyThePlainCovariance) {
    TurnedCloud cloud({3, 2, 1});
    cloud.add_corners();
    for (float along = -0.9F; cloud.points.size() < 540; along += 0.01F)
        cloud.add({along, along, 0});
    EXPECT_GT(area_of(cloud.points, {BoxFit::covariance}), 110);
    EXPECT_NEAR(area_of(cloud.points, {BoxFit::hull_covariance}), 88, 0.01);
}

TEST(Fitting, AFinelyRoundedCornerMisleadsOnlyTheFitsThatCountVertices) {
    Random random(7);
    TurnedCloud cloud({3, 2, 1});
    cloud.add_corners();
    for (int point = 0; point < 500; ++point) {
        const glm::dvec3 at = 1.0 + 0.01 * glm::normalize(to_glm(random.vector(1)));
        cloud.add({static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)});
    }
    EXPECT_GT(area_of(cloud.points, {BoxFit::hull_covariance}), 110);
    EXPECT_LT(area_of(cloud.points, {BoxFit::hull_area_covariance}), 91);
}

TEST(Fitting, TheMinimumBoxFindsWhatNoCovarianceCan) {
    // Both have the same spread every way. No face of the tetrahedron touches a side of its box.
    const Floats cube = TurnedCloud({1, 1, 1}).add_corners().points;
    const Floats tetrahedron = TurnedCloud({1, 1, 1})
                                   .add({1, 1, 1})
                                   .add({1, -1, -1})
                                   .add({-1, 1, -1})
                                   .add({-1, -1, 1})
                                   .points;
    EXPECT_NEAR(area_of(cube, {.quality = 1}), 24, 0.01);
    EXPECT_GT(area_of(tetrahedron, {.quality = 1}), 24.5);
    EXPECT_LT(area_of(tetrahedron, {.quality = 512}), 24.5);
}

TEST(Fitting, TheSphereIsTheSmallest) {
    Random random(8);
    Floats points;
    for (int point = 0; point < 2000; ++point) {
        const glm::vec3 at = glm::normalize(to_glm(random.vector(1))) * (point % 20 == 0 ? 2.0 : 1);
        points.insert(points.end(), {at.x + 5, at.y, at.z});
    }
    EXPECT_NEAR(require(fit_sphere({points})).radius, 2, 1e-5);
    const Floats obtuse{0, 0.1F, 0, -1, 0, 0, 1, 0, 0};
    EXPECT_NEAR(require(fit_sphere({obtuse})).radius, 1, 1e-5);
}

TEST(Fitting, AnAlignedBoxFollowsTheStride) {
    const Floats points{1, 5, -3, 99, 2, 4, 0};
    const Box box = require(fit_box({points, 4}));
    EXPECT_THAT(box.min, ElementsAre(1, 4, -3));
    EXPECT_THAT(box.max, ElementsAre(2, 5, 0));
}

TEST(Fitting, AMeshWithAFittedBoxIsCulledWhereItsAlignedBoxIsNot) {
    const Floats pipe{10, 0, -10, 30, 0, -30, 30, 0.1F, -30};
    TrackedScene world;
    const auto beside_the_view = [&](const Bounds& bounds) {
        return world.add({.mesh = require(world.scene.add_mesh({bounds, {pipe}})),
                          .transform = {.position = {3, 0, 0}}});
    };
    const auto aligned = beside_the_view(require(fit_box({pipe})));
    beside_the_view(require(fit_oriented_box({pipe})));
    EXPECT_THAT(world.drawn(view_of({})), ElementsAre(aligned));
}

TEST(Fitting, BadInputIsRefusedByName) {
    const Floats points{0, 0, 0, 1, std::nanf(""), 1};
    EXPECT_THAT(describe(fit_box({})), HasSubstr("no points"));
    EXPECT_THAT(describe(fit_sphere({points})), HasSubstr("point 1 is not finite"));
    EXPECT_THAT(describe(fit_oriented_box({points, 2})), HasSubstr("stride"));
    EXPECT_THAT(describe(fit_oriented_box({points}, {.quality = 0})), HasSubstr("quality"));
}

}  // namespace
}  // namespace sightline::test
