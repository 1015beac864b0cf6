#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "world.hpp"

namespace sightline::test {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::Lt;
using ::testing::Not;

View turned(double degrees, const DVec3& eye = {}) {
    const double angle = degrees * std::numbers::pi / 180;
    return view_of({.eye = eye,
                    .forward = {static_cast<float>(std::sin(angle)), 0.1F,
                                static_cast<float>(-std::cos(angle))}});
}

/// Returns how many instances the walls are.
std::uint32_t add_room_of_slabs(World& world) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-2.1, 2.1}) {
            Vec3 size{4.6F, 4.6F, 4.6F};
            DVec3 centre{};
            size[axis] = 0.2F;
            centre[axis] = side;
            world.add(cube(), scaled(size, centre));
        }
    }
    return 6;
}

std::uint32_t add_room_of_one_mesh(World& world) {
    Shape room = cube();
    std::ranges::reverse(room.indices);
    world.add(room, scaled({4, 4, 4}, {}));
    return 1;
}

TEST(Tightness, AClosedRoomKeepsNoCubeAtAnySpeedOfTurning) {
    for (const auto add_room : {add_room_of_slabs, add_room_of_one_mesh}) {
        World world;
        const std::uint32_t walls = add_room(world);
        Random random(1);
        while (world.entries.size() < walls + 1000) {
            const DVec3 centre = random.near({}, 30);
            if (std::hypot(centre[0], centre[1], centre[2]) > 6) world.add_cube(centre);
        }
        for (const double step : {0.7, 3.0, 10.0, 35.0, 91.0, 180.0}) {
            for (const std::uint32_t samples : {1U, 4U}) {
                CpuCuller culler = world.culler({});
                for (int frame = 0; frame < 80; ++frame) {
                    View view = turned(frame * step, {0.3, -0.2, 0.5});
                    view.samples = samples;
                    ASSERT_THAT(world.drawn(culler, view), Each(Lt(walls)))
                        << walls << " walls, " << step << " degrees, " << samples
                        << " samples, frame " << frame;
                }
            }
        }
    }
}

TEST(Tightness, AFinelyDividedWallHidesWithFourSamples) {
    for (const auto& [cells, bumps] : {std::pair{16U, 0.1F}, {48U, 0.02F}, {128U, 0.0F}}) {
        World world;
        const auto wall = world.add(grid(cells, bumps), scaled({8, 8, 1}, {0, 0, -10}));
        world.add_cube({0, 0, -15});
        CpuCuller culler = world.culler();
        for (int frame = 0; frame < 5; ++frame) {
            View view = turned(10 + 0.37 * frame);
            view.samples = 4;
            // The finest is worth its thousands of polygons only to a view at rest.
            EXPECT_EQ(cells < 100 ? world.drawn(culler, view) : world.settled(view), Ids{wall})
                << cells << " cells, frame " << frame;
        }
    }
}

TEST(Tightness, AMissingTriangleOfAFineWallStaysOpen) {
    Shape holed = grid(128);
    const auto middle = holed.indices.begin() + std::ptrdiff_t{6} * (64 * 128 + 64);
    holed.indices.erase(middle, middle + 3);
    World world;
    world.add(holed, scaled({8, 8, 1}, {0, 0, -10}));
    const auto behind_hole = world.add_cube({0, 0, -15});
    const auto beside_hole = world.add_cube({3, 0, -15});
    View view = turned(10);
    view.samples = 4;
    EXPECT_THAT(world.settled(view),
                testing::AllOf(Contains(behind_hole), Not(Contains(beside_hole))));
}

TEST(Tightness, APostOfAFewPixelsHidesWhatIsNarrowerStill) {
    World world;
    const auto post = world.add_wall({0.17, 0, -10}, 0.06F, 8);
    world.add(cube(), scaled({0.02F, 2, 0.02F}, {0.187, 0, -11}));
    View view = view_of({});
    view.samples = 1;
    EXPECT_EQ(world.settled(view), Ids{post});
}

TEST(Tightness, DearerDrawsBuyMoreOccluders) {
    Random random(5);
    World world;
    for (int index = 0; index < 1500; ++index) {
        world.add_wall(random.near({0, 0, -60}, 12), random.between(0.5F, 2),
                       random.between(0.5F, 2));
        world.add_cube(random.near({0, 0, -90}, 12), 0.2F);
    }
    std::vector<std::size_t> kept;
    std::vector<std::uint32_t> polygons;
    for (const float draw_ns : {300.0F, 2000.0F, 10000.0F}) {
        CpuCuller culler = world.culler({.back_off = false, .costs = {.draw_ns = draw_ns}});
        for (int frame = 0; frame < 20; ++frame) world.drawn(culler, turned(0.1 * frame));
        kept.push_back(culler.visible().size());
        polygons.push_back(culler.counters().polygons);
    }
    EXPECT_TRUE(kept[0] > kept[1] && kept[1] > kept[2]) << testing::PrintToString(kept);
    EXPECT_TRUE(polygons[0] < polygons[1] && polygons[1] < polygons[2])
        << testing::PrintToString(polygons);
}

TEST(Tightness, OcclusionRestsOnlyWhereDrawingIsCheaperThanCulling) {
    World world;
    world.add(grid(12, 0.1F), scaled({30, 30, 1}, {0, 0, -10}));
    for (int index = 0; index < 40; ++index) world.add_cube({index * 0.2 - 4, 0, -15}, 0.1F);
    const auto frames_at_rest = [&](const DrawCosts& costs) {
        CpuCuller culler = world.culler({.costs = costs});
        int count = 0;
        for (int frame = 0; frame < 60; ++frame) {
            world.drawn(culler, turned(0.1 * frame));
            count += culler.counters().backed_off ? 1 : 0;
        }
        return count;
    };
    EXPECT_EQ(frames_at_rest({.draw_ns = 10000}), 0);
    EXPECT_GT(frames_at_rest({.draw_ns = 100}), 40);
}

TEST(Tightness, CopiesInOnePlaceAreNotAllDrawn) {
    World world;
    for (int copy = 0; copy < 5000; ++copy) world.add_cube({1.3, 1.2, -5}, 2);
    CpuCuller culler = world.culler();
    for (int frame = 0; frame < 4; ++frame) {
        EXPECT_EQ(world.drawn(culler, turned(0)).size(), 5000U);
        EXPECT_LT(culler.counters().polygons, 2500U) << frame;
    }
}

TEST(Tightness, AMoverThatGrowsBecomesAnOccluder) {
    World world;
    const auto wall = world.add_wall({0, 0, -10}, 0.01F, 0.01F);
    world.add_cube({0, 0, -15});
    CpuCuller culler = world.culler();
    for (int frame = 0; frame < 30; ++frame) {
        const float side = frame < 10 ? 0.01F : 20;
        world.move(wall, scaled({side, side, 1}, {0.01 * frame, 0, -10}));
        const std::size_t kept = world.drawn(culler, turned(0.1 * frame)).size();
        if (frame < 10 || frame > 26) {
            EXPECT_EQ(kept, frame < 10 ? 2U : 1U) << frame;
        }
    }
}

}  // namespace
}  // namespace sightline::test
