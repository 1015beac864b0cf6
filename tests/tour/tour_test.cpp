#include "tour/tour.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "loader/shapes.hpp"
#include "loader/tile.hpp"
#include "tour/clearance.hpp"

namespace sightline::tools {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::Gt;
using testing::IsEmpty;
using testing::Lt;
using testing::Pointwise;

/// Builds in metres, and stores the model in a unit of `1 / GetParam()` metres.
class InAnyUnit : public testing::TestWithParam<double> {
protected:
    enum Shape : std::uint8_t { cube, sphere };

    void add(const DVec3& min, const DVec3& max, Shape shape = cube) {
        Transform transform;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            transform.basis[4 * axis] = static_cast<float>(scale * (max[axis] - min[axis]));
            transform.position[axis] = scale * (min[axis] + max[axis]) / 2;
        }
        model.instances.push_back({transform, shape});
    }

    /// 30 by 12 metres, with a corridor along X between z = 5 and 7, and closed rooms beside it.
    void add_storey(double floor, bool roofed = true) {
        add({0, floor - 0.2, 0}, {30, floor, 12});
        if (roofed) add({0, floor + 3, 0}, {30, floor + 3.2, 12});
        for (const double z : {0.0, 4.8, 7.0, 11.8}) add({0, floor, z}, {30, floor + 3, z + 0.2});
        for (const double x : {0.0, 29.8}) add({x, floor, 0}, {x + 0.2, floor + 3, 12});
        for (const double x : {5, 10, 15, 20, 25}) {
            for (const double z : {0, 7}) add({x, floor, z}, {x + 0.2, floor + 3, z + 5});
        }
    }

    [[nodiscard]] DVec3 in_metres(const DVec3& point) const {
        return {point[0] / scale, point[1] / scale, point[2] / scale};
    }

    [[nodiscard]] Subject subject() const {
        return find_subject(model, tight_bounds(model).value_or(WorldBounds()));
    }

    void expect_subject(const DVec3& min, const DVec3& max) const {
        const WorldBounds bounds = subject().bounds;
        EXPECT_THAT(in_metres(bounds.min), Pointwise(DoubleNear(0.01), min));
        EXPECT_THAT(in_metres(bounds.max), Pointwise(DoubleNear(0.01), max));
    }

    void expect_walk_along_corridor() const {
        const std::vector<Pose> walk = indoor_tour(model, subject());
        ASSERT_EQ(walk.size(), 60U);
        for (const Pose& pose : walk) {
            EXPECT_THAT(in_metres(pose.eye),
                        testing::ElementsAre(AllOf(Gt(0.2), Lt(29.8)), AllOf(Gt(1.2), Lt(2.1)),
                                             AllOf(Gt(5.1), Lt(6.9))));
        }
        const double way = (walk.back().eye[0] - walk.front().eye[0]) / scale;
        EXPECT_GT(std::abs(way), 10);
        EXPECT_GT((walk.front().target[0] - walk.front().eye[0]) * way, 0) << "it looks ahead";
    }

    const double scale = GetParam();
    Model model{.geometries = {shapes::cube(), shapes::sphere(48)}, .materials = {{}}};
};

INSTANTIATE_TEST_SUITE_P(Tour, InAnyUnit, testing::Values(1e-3, 1, 1e3));

TEST_P(InAnyUnit, MarkersOnAnySideAreLeftOutHoweverDetailed) {
    add({0, 0, 0}, {30, 8, 20});
    add({-4e5, 0, 5e6}, {-4e5 + 1, 1, 5e6 + 1}, sphere);
    add({4e5, 0, -5e6}, {4e5 + 0.1, 0.1, -5e6 + 0.1});
    add({0, -300, 0}, {1, -299, 1});
    expect_subject({0, 0, 0}, {30, 8, 20});
}

TEST_P(InAnyUnit, AMarkerInTheModelsOwnMeshIsLeftOut) {
    Geometry& mesh = model.geometries[cube];
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), {{900, 0, 0}, {900.01F, 0, 0}, {900, 0.01F, 0}});
    mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2});
    mesh.bounds.max[0] = 900.01F;
    add({0, 0, 0}, {30, 8, 20});
    expect_subject({0, 0, 0}, {30, 8, 20});
}

TEST_P(InAnyUnit, APointCloudOutweighsAMarker) {
    model.geometries[sphere].topology = Topology::points;
    add({0, 0, 0}, {20, 20, 20}, sphere);
    add({9000, 0, 0}, {9001, 1, 1});
    expect_subject({0, 0, 0}, {20, 20, 20});
}

TEST_P(InAnyUnit, AVastGroundIsLeftOutAndAMarkerOnIt) {
    add_storey(0);
    add({-5000, -2, -5000}, {5000, -1, 5000});
    add({4000, -1, 0}, {4001, 0, 1});
    expect_subject({0, -0.2, 0}, {30, 3.2, 12});
}

TEST_P(InAnyUnit, PartsThatMerelyStandApartAreAllFramed) {
    for (const double x : {0, 12, 30}) add({x, 0, 0}, {x + 2, 2, 2});
    expect_subject({0, 0, 0}, {32, 2, 2});
}

TEST_P(InAnyUnit, OfTwoBuildingsTooFarApartToSeeTheLargerIsFramed) {
    add({0, 0, 0}, {20, 8, 20});
    add({9000, 0, 0}, {9030, 8, 20});
    expect_subject({9000, 0, 0}, {9030, 8, 20});
}

TEST_P(InAnyUnit, TheWalkTakesTheCorridorAndNotTheVoidAboveIt) {
    add_storey(0);
    add({0, 4.6, 0}, {30, 4.8, 12});
    for (const double z : {0.0, 11.8}) add({0, 3.2, z}, {30, 4.6, z + 0.2});
    for (const double x : {0.0, 29.8}) add({x, 3.2, 0}, {x + 0.2, 4.6, 12});
    expect_walk_along_corridor();
}

TEST_P(InAnyUnit, ABuildingWithoutItsRoofIsWalkedThrough) {
    model.materials[0].two_sided = true;
    add_storey(0, false);
    expect_walk_along_corridor();
}

TEST_P(InAnyUnit, ASolidOrACanopyHasNoInside) {
    add({0, 0, 0}, {30, 8, 20});
    EXPECT_THAT(indoor_tour(model, subject()), IsEmpty());
    add({0, 12, 0}, {30, 13, 20});
    EXPECT_THAT(indoor_tour(model, subject()), IsEmpty());
}

TEST_P(InAnyUnit, ATwoSidedShellHasAnInsideOnlyIfSomethingStandsThere) {
    model.materials[0].two_sided = true;
    add({0, 0, 0}, {30, 8, 20});
    EXPECT_THAT(indoor_tour(model, subject()), IsEmpty());
    add({10, 0, 5}, {14, 6, 9});
    EXPECT_THAT(indoor_tour(model, subject()), testing::SizeIs(60));
}

TEST_P(InAnyUnit, TheWalkFindsRoomsInAVastSite) {
    add_storey(0);
    tile(model, {40, 1, 40});
    const std::vector<Pose> walk = indoor_tour(model, subject());
    ASSERT_EQ(walk.size(), 60U);
    EXPECT_THAT(walk.front().eye[1] / scale, AllOf(Gt(1.0), Lt(2.3)));
    EXPECT_GT(clearance(model, walk, 0, scale), 0.1 * scale);
}

TEST_P(InAnyUnit, ClearanceIsTheWayToTheNearestSurfaceThatNoEyeTouches) {
    add({0, 0, 0}, {10, 10, 10});
    const auto from = [&](std::initializer_list<DVec3> eyes) {
        std::vector<Pose> poses;
        for (const auto& [x, y, z] : eyes) poses.push_back({{x * scale, y * scale, z * scale}});
        return clearance(model, poses, 1e-4 * scale, 8 * scale) / scale;
    };
    EXPECT_NEAR(from({{50, 5, 5}}), 8, 1e-4) << "enough";
    EXPECT_NEAR(from({{50, 5, 5}, {5, 12, 4}}), 2, 1e-4) << "a face";
    EXPECT_NEAR(from({{13, 14, 5}}), 5, 1e-4) << "an edge";
    EXPECT_NEAR(from({{5, 4, 3}}), 3, 1e-4) << "from inside";
    EXPECT_NEAR(from({{5, 10, 5}}), 5, 1e-4) << "on a face";
}

TEST(Tour, LooksAtEvenAPointFromOutside) {
    const WorldBounds point{{1, 2, 3}, {1, 2, 3}};
    for (const Pose& pose : orbit_tour(point)) {
        EXPECT_EQ(pose.target, (DVec3{1, 2, 3}));
        EXPECT_GT(pose.eye[1], 2);
    }
    EXPECT_THAT(indoor_tour({}, find_subject({}, point)), IsEmpty());
}

}  // namespace
}  // namespace sightline::tools
