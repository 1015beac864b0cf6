#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/oracle.hpp"
#include "core/support.hpp"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr float pi = std::numbers::pi_v<float>;

class EverySimdTarget : public testing::TestWithParam<std::int64_t> {
protected:
    EverySimdTarget() { hwy::SetSupportedTargetsForTest(GetParam()); }
    ~EverySimdTarget() override { hwy::SetSupportedTargetsForTest(0); }

    void scatter(int count, const DVec3& site) {
        for (int index = 0; index < count; ++index) {
            world.add({.transform = random.transform(site, 60),
                       .layers = random.one_in(4) ? 1 + random.below(3) : ~0U,
                       .flags = {.hidden = random.one_in(30), .always_drawn = random.one_in(200)},
                       .margin_pixels = random.one_in(100) ? 200.0F : 0.0F});
        }
    }

    Random random{2};
    TrackedScene world;
};

INSTANTIATE_TEST_SUITE_P(Culling, EverySimdTarget,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST_P(EverySimdTarget, AgreesWithTheOracleAtSitesFarApart) {
    const std::array<DVec3, 3> sites{{{0, 0, 0}, {5e6, 0, 35e3}, {-1e12, 1e12, 0}}};
    scatter(2000, sites[0]);
    scatter(1000, sites[1]);
    scatter(20, sites[2]);
    std::size_t kept = 0;
    for (int trial = 0; trial < 30; ++trial) {
        const DVec3& site = sites[trial % 3];
        View view = view_of(random_camera(random, site, 50));
        const std::array<Plane, 2> planes{{{{2, 0, 0}, 40 - 2 * site[0]}, {{0, -1, 0}, site[1]}}};
        view.clip_planes = std::span(planes).first(random.below(3));
        view.layers = 1 + random.below(7);
        view.near_plane = !random.one_in(4);
        ASSERT_EQ(world.disagreement(view), "") << "trial " << trial;
        kept += world.drawn(view).size();
    }
    EXPECT_GT(kept, 1500U);
}

TEST_P(EverySimdTarget, SeveralViewsTogetherGiveWhatEachGivesAlone) {
    scatter(3000, {});
    require(world.scene.commit());
    std::vector<View> views(40);
    for (View& view : views) view = view_of(random_camera(random, {}, 50));
    const std::vector<Ids> together = cull_together(world.scene, views);
    for (std::size_t view = 0; view < views.size(); ++view) {
        ASSERT_EQ(together[view], cull(world.scene, views[view])) << "view " << view;
    }
}

TEST_P(EverySimdTarget, ADiagonalPipeIsCulledByItsOwnBox) {
    // Both run along the view's right side, and the box around either reaches into the view.
    const std::array<float, 9> basis{20, 0, -20, 0, 0.1F, 0, 0.1F, 0, 0.1F};
    const auto inside = world.add({.transform = {basis, {20, 0, -20}}});
    world.add({.transform = {basis, {23, 0, -20}}});
    EXPECT_THAT(world.drawn(view_of({})), ElementsAre(inside));
}

TEST_P(EverySimdTarget, AMarginInPixelsKeepsASpriteCentredOffScreen) {
    const View view = view_of({.parallel_height = 1080});  // A unit is a pixel.
    const auto sprite = [&](double x) {
        return world.add({.transform = {{}, {x, 0, -10}}, .margin_pixels = 10});
    };
    const auto five_off = sprite(965);
    sprite(975);
    world.add_cube({965, 0, -10}, 0);
    EXPECT_THAT(world.drawn(view), ElementsAre(five_off));
}

TEST_P(EverySimdTarget, MinPixelsDropsOnlyWhatIsSmallBothWaysAndNotExempt) {
    View view = view_of({.parallel_height = 1080});
    view.min_pixels = 4;
    world.add_cube({0, 0, -10}, 3);
    const auto large = world.add_cube({0, 0, -10}, 5);
    const auto wire = world.add({.transform = {{0, 0, 0, 0, 5, 0, 0, 0, 0}, {0, 0, -10}}});
    const auto exempt =
        world.add({.transform = {.position = {0, 0, -10}}, .flags = {.keep_when_small = true}});
    const auto sprite = world.add({.transform = {.position = {0, 0, -10}}, .margin_pixels = 2});
    EXPECT_THAT(world.drawn(view), ElementsAre(large, wire, exempt, sprite));
}

TEST_P(EverySimdTarget, BoundsThatAreNotFiniteAreKeptAndHarmNoOther) {
    Ids expected;
    for (int index = 0; index < 1000; ++index) world.add_cube({index * 1.0, 0, 10});
    expected.push_back(world.add_cube({0, 0, -10}));
    expected.push_back(world.add_cube({std::nan(""), 0, 10}));
    expected.push_back(world.add_cube({0, 0, 10}, std::numeric_limits<float>::infinity()));
    expected.push_back(world.add_cube({0, 0, 1e300}));
    EXPECT_EQ(world.drawn(view_of({})), expected);
}

TEST_P(EverySimdTarget, AnEmptyViewportOrSceneGivesNothing) {
    View view = view_of({});
    EXPECT_THAT(world.drawn(view), IsEmpty());
    world.add_cube({0, 0, -10});
    world.add({.flags = {.always_drawn = true}});
    view.viewport.height = 0;
    view.samples = 4;
    EXPECT_THAT(world.drawn(view), IsEmpty());
}

TEST_P(EverySimdTarget, ALightListsWhatItReachesAndLittleElse) {
    const DVec3 site{5e6, 0, 0};
    for (int index = 0; index < 1500; ++index) world.add({.transform = random.transform(site, 30)});
    require(world.scene.commit());
    for (const float degrees : {1.0F, 30.0F, 89.0F, 90.0F, 120.0F, 179.0F, 180.0F}) {
        const ConeVolume cone{random.near(site, 5), random.vector(3), 25, degrees / 180 * pi};
        const Ids listed = require(cull(world.scene, cone));
        std::size_t lit = 0;
        for (const auto& [id, entry] : world.entries) {
            const Corners corners = corners_of(world.cube_box, entry.desc.transform);
            if (std::ranges::none_of(corners, [&](const DVec3& at) { return is_lit(at, cone); })) {
                continue;
            }
            ++lit;
            ASSERT_TRUE(std::ranges::binary_search(listed, id)) << degrees << " degrees";
        }
        // A large box can be lit between its corners.
        EXPECT_LE(listed.size(), lit + 20) << degrees << " degrees";
    }
}

TEST_P(EverySimdTarget, ALightInsideABoxListsItInItsLayersOnly) {
    const auto room =
        world.add({.transform = {{9, 0, 0, 0, 9, 0, 0, 0, 9}, {2, 0, 0}}, .layers = 2});
    require(world.scene.commit());
    const ConeVolume cone{.range = 0.1F, .half_angle = 0.1F};
    EXPECT_THAT(require(cull(world.scene, cone, 2)), ElementsAre(room));
    EXPECT_THAT(require(cull(world.scene, cone, 1)), IsEmpty());
}

TEST(LightVolume, IsRefusedByNameIfItIsNotValid) {
    const TrackedScene world;
    const auto refusal = [&](const ConeVolume& cone) { return describe(cull(world.scene, cone)); };
    EXPECT_THAT(refusal({.apex = {std::nan(""), 0, 0}}), HasSubstr("apex"));
    EXPECT_THAT(refusal({.direction = {}}), HasSubstr("direction"));
    EXPECT_THAT(refusal({.range = -1}), HasSubstr("range"));
    EXPECT_THAT(refusal({.half_angle = 45}), HasSubstr("radians"));
}

}  // namespace
}  // namespace sightline::test
