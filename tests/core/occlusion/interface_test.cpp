#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "sightline/limits.hpp"
#include "world.hpp"

namespace sightline::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

/// A two-sided wall at z = -10, with a cube on either side.
class CpuCulling : public testing::Test {
protected:
    CpuCulling() { require(world.scene.commit()); }

    World world;
    const std::uint32_t wall = world.add_wall({0, 0, -10}, 8, 8, {.flags = {.two_sided = true}});
    const std::uint32_t far_cube = world.add_cube({0, 0, -15});
    const std::uint32_t near_cube = world.add_cube({0, 0, -5});
    const View front = view_of({});
    const View back = view_of({.eye = {0, 0, -20}, .forward = {0, 0, 1}});
    CpuCuller culler = world.culler();
};

TEST_F(CpuCulling, EachViewOfACallHasItsOwnResult) {
    std::vector<View> views{front, back, front, view_of({.eye = {0, 0, -12}}), front};
    views[2].occlusion = views[3].occlusion = false;
    views[4].viewport = {};
    for (int frame = 0; frame < 6; ++frame) {
        require(culler.cull(views));
        EXPECT_THAT(culler.visible(0), UnorderedElementsAre(wall, near_cube));
        EXPECT_THAT(culler.visible(1), UnorderedElementsAre(wall, far_cube));
        EXPECT_THAT(culler.visible(2), UnorderedElementsAre(wall, near_cube, far_cube));
        EXPECT_THAT(culler.visible(3), ElementsAre(far_cube));
        EXPECT_THAT(culler.visible(4), IsEmpty());
        EXPECT_THAT(culler.visible(5), IsEmpty());
        EXPECT_THAT(culler.levels(2), ElementsAre(0, 0, 0));
    }
}

TEST_F(CpuCulling, AViewAtRestCostsNothingUntilSomethingChanges) {
    for (int frame = 0; frame < 5; ++frame) world.drawn(culler, front);
    EXPECT_EQ(culler.counters().boxes_tested, 0U);
    EXPECT_THAT(culler.visible(), UnorderedElementsAre(wall, near_cube));

    const Plane section{{0, 0, -1}, -12};
    View cut = front;
    cut.clip_planes = {&section, 1};
    EXPECT_EQ(world.drawn(culler, cut), Ids{far_cube});
}

TEST_F(CpuCulling, ResultsComeInTheOrderAskedFor) {
    for (const float parallel_height : {0.0F, 20.0F}) {
        View view = view_of({.parallel_height = parallel_height});
        view.occlusion = false;
        culler = world.culler({.order = ResultOrder::front_to_back});
        EXPECT_THAT(require(culler.cull(view)), ElementsAre(near_cube, wall, far_cube));
        culler = world.culler({.order = ResultOrder::back_to_front});
        EXPECT_THAT(require(culler.cull(view)), ElementsAre(far_cube, wall, near_cube));
    }
}

TEST(CpuOrder, OcclusionKeepsTheStableOrderOfTheFrustum) {
    Random random(7);
    World crowd = random_world(random, {}, 500);
    CpuCuller culler = crowd.culler();
    View view = view_of({.eye = {0, 0, 25}});
    crowd.drawn(culler, view);
    const Ids kept(culler.visible().begin(), culler.visible().end());

    view.occlusion = false;
    crowd.drawn(culler, view);
    Ids all(culler.visible().begin(), culler.visible().end());
    EXPECT_GT(
        std::erase_if(all, [&](auto id) { return std::count(kept.begin(), kept.end(), id) == 0; }),
        0U);
    EXPECT_EQ(kept, all);
}

TEST_F(CpuCulling, BoxesAndSpheresAreTestedAgainstTheLastCull) {
    world.drawn(culler, front);
    const std::vector<Sphere> kinds{{{0, 0, -20}, 1}, {{0, 0, -8}, 1},
                                    {{8, 0, -20}, 1}, {{0, 0, 5}, 1},
                                    {{0, 0, 0}, 1},   {{0, 0, -20}, std::nanf("")}};
    const std::vector<std::uint8_t> shows{0, 1, 1, 0, 1, 1};
    std::vector<Sphere> spheres;
    std::vector<Box> boxes;
    std::vector<std::uint8_t> expected;
    for (std::size_t index = 0; index < 150; ++index) {
        const auto [at, radius] = spheres.emplace_back(kinds[index % kinds.size()]);
        boxes.push_back({{at[0] - radius, at[1] - radius, at[2] - radius},
                         {at[0] + radius, at[1] + radius, at[2] + radius}});
        expected.push_back(shows[index % kinds.size()]);
    }
    std::vector<std::uint8_t> answers(expected.size(), 9);
    require(culler.test(spheres, answers));
    EXPECT_EQ(answers, expected);
    answers.assign(expected.size(), 9);
    require(culler.test(boxes, answers));
    EXPECT_EQ(answers, expected);

    EXPECT_THAT(describe(culler.test(boxes, answers, 1)), StartsWith("out_of_order"));
    answers.pop_back();
    EXPECT_THAT(describe(culler.test(boxes, answers)), HasSubstr("149 values, not 150"));
}

TEST_F(CpuCulling, TheDepthBufferIsInTheViewsOwnConvention) {
    for (const bool reversed : {false, true}) {
        View view =
            view_of({.near_distance = 1,
                     .far_distance = 100,
                     .clip = {.depth_range = DepthRange::zero_to_one, .reversed_depth = reversed}});
        view.viewport = {0, 0, 160, 90};
        world.drawn(culler, view);
        const std::vector<float> depths = depths_of(culler, view);
        const float wall_nearness = (100 - 10) / (99.0F * 10);
        EXPECT_NEAR(depths[45 * 160 + 100], reversed ? wall_nearness : 1 - wall_nearness, 1e-5);
        EXPECT_EQ(depths[0], reversed ? 0 : 1);
    }
}

TEST_F(CpuCulling, ALightsVolumeIgnoresOcclusionAndLeavesTheViewsAlone) {
    world.drawn(culler, front);
    EXPECT_THAT(require(culler.cull(SphereVolume{{0, 0, -13}, 2})), ElementsAre(far_cube));
    EXPECT_THAT(require(culler.cull(ConeVolume{{0, 0, -7}, {0, 0, -1}, 50, 0.1F})),
                UnorderedElementsAre(wall, far_cube));
    EXPECT_THAT(require(culler.cull(SphereVolume{{0, 0, -13}, 2}, 0)), IsEmpty());
    EXPECT_THAT(culler.visible(), UnorderedElementsAre(wall, near_cube));
}

TEST_F(CpuCulling, BadInputIsRefusedByName) {
    const auto creating = [&](const CpuOptions& options) {
        return describe(CpuCuller::create(world.scene, options));
    };
    EXPECT_THAT(creating({.occluder_share = -1}), HasSubstr("occluder_share"));
    EXPECT_THAT(creating({.depth_bits = 8}), HasSubstr("depth_bits"));
    EXPECT_THAT(creating({.subpixel_bits = 3}), HasSubstr("subpixel_bits"));
    EXPECT_THAT(creating({.threads = 0}), HasSubstr("threads"));
    EXPECT_THAT(creating({.threads = limits::threads + 1}), StartsWith("limit"));

    world.drawn(culler, front);
    EXPECT_THAT(describe(culler.cull(View{.projection = {}})), HasSubstr("singular"));
    EXPECT_THAT(culler.visible(), IsEmpty());
    EXPECT_THAT(describe(culler.cull(std::vector<View>(limits::views + 1))), StartsWith("limit"));
    world.add_cube({});
    EXPECT_THAT(describe(culler.cull(front)), StartsWith("out_of_order"));
}

}  // namespace
}  // namespace sightline::test
