#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "world.hpp"

namespace sightline::test {
namespace {

using ::testing::Contains;
using ::testing::Not;

/// A cube at z = -15, behind whatever a test puts at z = -10.
class Occluders : public testing::Test {
protected:
    bool hides_cube(const CpuOptions& options = desktop) {
        return !testing::Value(world.settled(view, options), Contains(behind));
    }

    void add_panels() {
        for (int row = -5; row < 5; ++row) {
            for (int column = -5; column < 5; ++column) {
                world.add_wall({column * 4 + 2.0, row * 4 + 2.0, -10}, 4, 4);
            }
        }
    }

    /// Joints then cross pixel centres at every possible offset.
    static View askew(int step) {
        return view_of(
            {.eye = {0.013 * step, 0.4 + 0.007 * step, 0}, .forward = {0.31F, 0.17F, -1}});
    }

    World world;
    const std::uint32_t behind = world.add_cube({0, 0, -15});
    View view = view_of({});
};

TEST_F(Occluders, AWallHidesFromTheFirstFrameOn) {
    const auto wall = world.add_wall({0, 0, -10});
    const auto before = world.add_cube({0, 0, -5});
    CpuCuller culler = world.culler({});
    for (int frame = 0; frame < 40; ++frame) {
        ASSERT_EQ(world.drawn(culler, askew(frame)), (Ids{wall, before})) << frame;
    }
}

TEST_F(Occluders, OnlyWhatTheHostDrawsOpaqueAndInPlaceOccludes) {
    const auto wall = world.add_wall({0, 0, -10});
    const auto hides_with = [&](auto change) {
        InstanceDesc desc = world.entries[wall].desc;
        change(desc);
        require(world.scene.set(world.entries[wall].handle, desc));
        return hides_cube();
    };
    view.layers = 1;
    EXPECT_TRUE(hides_with([](InstanceDesc&) {}));
    EXPECT_FALSE(hides_with([](InstanceDesc& desc) { desc.flags.hidden = true; }));
    EXPECT_FALSE(hides_with([](InstanceDesc& desc) { desc.flags.see_through = true; }));
    EXPECT_FALSE(hides_with([](InstanceDesc& desc) { desc.flags.never_occludes = true; }));
    EXPECT_FALSE(hides_with([](InstanceDesc& desc) { desc.flags.always_drawn = true; }));
    EXPECT_FALSE(hides_with([](InstanceDesc& desc) { desc.flags.transform_on_gpu = true; }));
    EXPECT_FALSE(hides_with([](InstanceDesc& desc) { desc.bounds = unit_cube; }));
    EXPECT_FALSE(hides_with([](InstanceDesc& desc) { desc.layers = 2; }));
}

TEST_F(Occluders, OnlyTheSideThatIsDrawnOccludes) {
    const auto wall = world.add_wall({0, 0, -10});
    view.culled_faces = CulledFaces::front;
    EXPECT_FALSE(hides_cube());
    world.move(wall, scaled({-40, 40, -1}, {0, 0, -10}));
    EXPECT_TRUE(hides_cube()) << "turned away";
    view.culled_faces = CulledFaces::back;
    EXPECT_FALSE(hides_cube());
    world.move(wall, scaled({-40, 40, 1}, {0, 0, -10}));
    EXPECT_TRUE(hides_cube()) << "mirrored, and facing the eye";
    view.view[0] = -view.view[0];
    EXPECT_TRUE(hides_cube()) << "in a mirrored view";
}

TEST_F(Occluders, WhatARememberedWallNoLongerHidesShowsInThatFrame) {
    const auto wall = world.add_wall({0, 0, -10});
    const World::Entry entry = world.entries[wall];
    CpuCuller culler = world.culler();
    const auto shows_after = [&](auto edit) {
        for (int frame = 0; frame < 6; ++frame) world.drawn(culler, view);
        EXPECT_EQ(world.drawn(culler, view), Ids{wall});
        require(edit());
        EXPECT_THAT(world.drawn(culler, view), Contains(behind));
    };
    shows_after([&] { return world.scene.move(entry.handle, scaled({40, 40, 1}, {21, 0, -10})); });
    require(world.scene.set(entry.handle, entry.desc));
    shows_after([&] { return world.scene.set_mesh(entry.desc.mesh, {.bounds = unit_cube}); });
    require(world.scene.set_mesh(entry.desc.mesh, {.triangles = entry.shape.triangles()}));
    shows_after([&] { return world.scene.remove(entry.handle); });
}

TEST_F(Occluders, ABumpySheetHasNoCracksBetweenItsTriangles) {
    const auto sheet = world.add(grid(24, 0.1F), scaled({30, 30, 1}, {0, 0, -10}));
    for (int step = 0; step < 20; ++step) {
        EXPECT_EQ(world.settled(askew(step)), Ids{sheet}) << step;
    }
}

TEST_F(Occluders, AFinelyDividedWallHides) {
    world.add(grid(128), scaled({8, 8, 1}, {0, 0, -10}));
    view = askew(0);
    EXPECT_TRUE(hides_cube());
}

TEST_F(Occluders, AFinelyDividedSurfaceGoesOnHidingWhileTheEyeMoves) {
    const auto sheet = world.add(grid(48, 0.02F), scaled({10, 10, 1}, {0, 0, -10}));
    CpuCuller culler = world.culler();
    for (int frame = 0; frame < 20; ++frame) {
        EXPECT_EQ(world.drawn(culler, askew(frame)), Ids{sheet}) << frame;
    }
}

constexpr CpuOptions sealing{
    .back_off = false, .seal_joints = true, .depth_bits = 24, .subpixel_bits = 8};

TEST_F(Occluders, AbuttingPanelsAddUpOnlyIfJointsAreSealed) {
    add_panels();
    int hidden_unsealed = 0;
    for (int step = 0; step < 20; ++step) {
        view = askew(step);
        EXPECT_TRUE(hides_cube(sealing)) << step;
        hidden_unsealed += hides_cube() ? 1 : 0;
    }
    EXPECT_LT(hidden_unsealed, 20);
}

TEST_F(Occluders, AMultisampledViewCullsBehindTheJointOfTwoPanels) {
    world.add_wall({-10, 0, -10}, 20, 20);
    world.add_wall({10, 0, -10}, 20, 20);
    view = askew(0);
    view.samples = 4;
    EXPECT_TRUE(hides_cube(sealing));
}

TEST_F(Occluders, ASlitCountsOnlyWhereASampleCanFallInIt) {
    // A tenth of a pixel wide, between two columns of centres.
    world.add_wall({-10.0005, 0, -10}, 20, 20);
    world.add_wall({10.0005, 0, -10}, 20, 20);
    EXPECT_TRUE(hides_cube());
    view.samples = 4;
    EXPECT_FALSE(hides_cube());
    view.samples = 1;
    view.viewport.width = 1921;
    EXPECT_FALSE(hides_cube()) << "now on a column of centres";
}

TEST_F(Occluders, AnEdgeThatSnappingCouldMoveOffACentreDoesNotCoverIt) {
    // The slit ends 1/50 of a pixel before a column of centres.
    const double pixel = 10 / (540 * std::sqrt(3.0));
    world.add_wall({-10, 0, -10}, 20, 20);
    world.add_wall({10 + 0.48 * pixel, 0, -10}, 20, 20);
    EXPECT_TRUE(hides_cube({.subpixel_bits = 8}));
    EXPECT_FALSE(hides_cube({.subpixel_bits = 4}));
}

TEST_F(Occluders, WhatCouldTieWithTheWallIsKept) {
    world.add_wall({0, 0, -10});
    const auto coplanar = world.add_wall({0, 0, -10}, 1, 1);
    const auto sunken = world.add_wall({2, 0, -10.01}, 1, 1);
    EXPECT_THAT(world.settled(view), testing::AllOf(Contains(coplanar), Not(Contains(sunken))));
    EXPECT_THAT(world.settled(view, {.depth_bits = 16}), Contains(sunken));
    view.depth_tolerance = 0.011F;
    EXPECT_THAT(world.settled(view), testing::AllOf(Contains(sunken), Not(Contains(behind))));
}

TEST_F(Occluders, WhatACombinedMatrixCouldRoundThroughTheWallIsKept) {
    // A kilometre from the origin, z and w each round by 0.06 mm, and their ratio by 6 mm here.
    world.add_wall({0, 0, -1010});
    const auto sunken = world.add_wall({0, 0, -1010.006}, 1, 1);
    const auto far_behind = world.add_cube({0, 0, -1015});
    view.view[14] = 1000;
    view.samples = 1;
    EXPECT_THAT(world.settled(view, {.depth_bits = 32, .subpixel_bits = 8}),
                testing::AllOf(Contains(sunken), Not(Contains(far_behind))));
}

TEST_F(Occluders, AMarginInPixelsReachesPastTheWallsEdge) {
    world.add_wall({-20, 0, -10});
    const Transform ten_pixels_in = scaled({0.01F, 0.01F, 0.01F}, {-0.16, 3, -15});
    const auto narrow = world.add(cube(), ten_pixels_in, {.margin_pixels = 1});
    const auto wide = world.add(cube(), ten_pixels_in, {.margin_pixels = 12});
    EXPECT_THAT(world.settled(view), testing::AllOf(Contains(wide), Not(Contains(narrow))));
}

TEST_F(Occluders, AWallThatIsTooSmallToBeDrawnHidesNothing) {
    world.add_wall({0, 0, -10}, 1.5F, 1.5F);
    InstanceDesc desc = world.entries[behind].desc;
    desc.flags.keep_when_small = true;
    require(world.scene.set(world.entries[behind].handle, desc));
    EXPECT_TRUE(hides_cube());
    view.min_pixels = 200;
    EXPECT_FALSE(hides_cube());
}

TEST_F(Occluders, OnlyTheLevelThatIsDrawnOccludes) {
    const Shape whole = grid(3);
    Shape holed = whole;
    holed.indices.erase(holed.indices.begin() + 24, holed.indices.begin() + 30);
    const Level coarse{.error = 0.01F, .triangles = holed.triangles()};
    const auto wall = world.add(whole, scaled({10, 10, 10}, {0, 0, -10}));
    require(world.scene.set_mesh(world.entries[wall].desc.mesh,
                                 {.triangles = whole.triangles(), .coarser_levels = {&coarse, 1}}));
    CpuCuller culler = world.culler({.order = ResultOrder::front_to_back});
    EXPECT_EQ(world.drawn(culler, view), Ids{wall});
    EXPECT_THAT(culler.levels(), testing::ElementsAre(0));
    view.level_error_pixels = 20;
    EXPECT_EQ(world.drawn(culler, view), (Ids{behind, wall}));
    EXPECT_THAT(culler.levels(), testing::ElementsAre(1, 0));
}

TEST_F(Occluders, DegenerateAndNonFiniteTrianglesHideNothingAndHarmNothing) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const Shape junk{
        {-9, -9, 0, 9, -9, 0, 0, std::nanf(""), 0, 0, infinity, 0, 0, -9, 0, 0, 3e38F, 0},
        {0, 1, 2, 0, 1, 3, 0, 1, 4, 0, 0, 1, 2, 2, 2, 0, 1, 5}};
    const auto id = world.add(junk, scaled({1, 1, 1}, {0, 0, -10}));
    require(world.scene.set_mesh(
        world.entries[id].desc.mesh,
        {.bounds = Box{{-9, -9, 0}, {9, 9, 0}}, .triangles = junk.triangles()}));
    world.add(grid(1), scaled({40, std::nanf(""), 1}, {0, 0, -10}));
    world.add(grid(1), scaled({40, 0, 1}, {0, 0, -10}));
    EXPECT_FALSE(hides_cube());
    world.add_wall({0, 0, -12});
    EXPECT_TRUE(hides_cube());
}

TEST_F(Occluders, ABoxThatPassesBesideTheEyeIsCulledByItsFaces) {
    const auto corridor_wall = world.add(cube(), scaled({0.2F, 40, 100}, {2, 0, 0}));
    const auto pipe_outside = world.add(cube(), scaled({0.2F, 0.2F, 60}, {3, 0, 0}));
    const auto pipe_inside = world.add(cube(), scaled({0.2F, 0.2F, 60}, {1, 0, 0}));
    EXPECT_EQ(world.settled(view), (Ids{behind, corridor_wall, pipe_inside})) << pipe_outside;
}

TEST_F(Occluders, TheHostsOwnHideUntilTheyAreReplaced) {
    const auto small_wall = world.add_wall({5, 0, -10}, 3, 3);
    const auto behind_small_wall = world.add_cube({7.5, 0, -15});
    const Occluder own{world.entries[small_wall].desc.mesh, scaled({3, 3, 1}, {0, 0, -10})};
    CpuCuller culler = world.culler({.automatic_occluders = false});
    require(culler.set_occluders({&own, 1}));
    for (int frame = 0; frame < 5; ++frame) {
        EXPECT_EQ(world.drawn(culler, view), (Ids{small_wall, behind_small_wall}));
    }
    require(culler.set_occluders({}));
    EXPECT_THAT(world.drawn(culler, view), Contains(behind));

    const Occluder stale{};
    EXPECT_THAT(describe(culler.set_occluders({&stale, 1})), testing::StartsWith("stale_handle"));
}

TEST_F(Occluders, AnOpenViewBacksOffAndComesBackWhenAWallAppears) {
    const auto wall = world.add_wall({0, 0, -100});
    CpuCuller culler = world.culler({});
    int frame = 0;
    int backed_off = 0;
    for (; frame < 100; ++frame) {
        world.drawn(culler, askew(frame));
        backed_off += culler.counters().backed_off ? 1 : 0;
    }
    EXPECT_GT(backed_off, 80);

    world.move(wall, scaled({40, 40, 1}, {0, 0, -10}));
    while (frame < 300 && world.drawn(culler, askew(frame)) != Ids{wall}) ++frame;
    EXPECT_LT(frame, 240);
}

}  // namespace
}  // namespace sightline::test
