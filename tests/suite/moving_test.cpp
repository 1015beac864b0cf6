// Instances that keep moving, and so are kept apart from the tree.

#include <cmath>
#include <random>

#include "every_method.hpp"
#include "loader/shapes.hpp"

namespace sightline::tests {
namespace {

TEST_P(EveryMethod, WhatKeepsMovingOccludesAndIsOccluded) {
    const Id wall = add_wall();
    const Id before = add_cube({0, 0, -5});
    const Id moving_behind = add_cube({3, 0, -20});
    const Id still_behind = add_cube({-3, 0, -20});
    for (int frame = 0; frame < 3; ++frame) {
        stage().move(wall, at({{0, 0, -10 - 0.1 * frame}, {40, 40, 1}}));
        stage().move(moving_behind, at({{3, 0.1 * frame, -20}}));
        draw(camera());
    }
    expect(camera(),
           {.shown = {wall, before}, .occluded = {moving_behind, still_behind}, .frames = 12});

    stage().move(wall, at({{0, 0, -30}, {40, 40, 1}}));
    expect(camera(), {.shown = {wall, moving_behind, still_behind}, .frames = 1});
    stage().move(wall, at({{0, 0, -10}, {-40, 40, 1}}));
    stage().move(before, at({{0, 0, 5}}));
    expect(camera(), {.shown = {wall}, .outside = {before}, .frames = 1});
}

TEST_P(EveryMethod, TheHostsCullersNeitherDropNorTrustAStaleTransform) {
    if (tools::culls_in_shaders(GetParam().options.method))
        GTEST_SKIP() << "they read the true one";
    const Id cube = add_cube({0, 0, 50});
    const Id wall = add_wall();
    const Id behind = add_cube({4, 0, -20});
    for (const Id id : {cube, wall})
        stage().edit(id, [](InstanceDesc& desc) { desc.flags.transform_on_gpu = true; });
    stage().displace(cube, at({{0, 0, -5}}));
    stage().displace(wall, at({{0, 0, -30}, {40, 40, 1}}));
    expect(camera(), {.shown = {cube, wall, behind}});
}

TEST_P(EveryMethod, RandomEditsAmongMoversThatComeAndGoLoseNoPixel) {
    std::mt19937 engine(1);
    const auto below = [&](std::size_t count) {
        return static_cast<std::uint32_t>(engine() % count);
    };
    const auto within = [&](double reach) { return reach * (below(2001) / 1000.0 - 1); };
    const auto anywhere = [&] {
        const auto side = [&] { return std::exp(within(1.5)) * (below(10) == 0 ? -1 : 1); };
        return at({{within(15), within(8), within(14) - 12},
                   {side(), side(), side()},
                   within(180),
                   {within(1), 1, within(1)}});
    };
    const auto add_any = [&] {
        constexpr std::array kinds{Shape::cube, Shape::square, Shape::custom};
        const Shape shape = kinds[below(3)];
        const auto look = static_cast<Look>(below(below(4) == 0 ? 4 : 2));
        return add(shape, anywhere(), look);
    };
    Ids live(240);
    std::ranges::generate(live, add_any);
    std::size_t shown = 0;
    std::size_t culled = 0;
    for (std::uint32_t frame = 0; frame < 12 && !HasFailure(); ++frame) {
        SCOPED_TRACE(testing::Message() << "frame " << frame);
        for (std::size_t index = frame / 4; index < live.size(); index += 3)
            stage().move(live[index], anywhere());
        if (frame % 4 == 1) {
            // Long enough for those that have stopped to begin going back.
            for (int commit = 0; commit < 64; ++commit) {
                stage().commit();
                stage().move(live[0], anywhere());
            }
        } else if (frame % 4 == 2) {
            for (int edit = 0; edit < 8; ++edit) {
                stage().set_hidden(live[below(live.size())], edit % 2 == 0);
                stage().edit(live[below(live.size())], [&](InstanceDesc& desc) {
                    desc.layers = below(4);
                    desc.flags.two_sided = !desc.flags.two_sided;
                });
                Id& replaced = live[below(live.size())];
                stage().remove(replaced);
                replaced = add_any();
            }
            stage().set_geometry(static_cast<std::uint32_t>(Shape::custom),
                                 frame % 8 == 2 ? tools::shapes::sphere(6) : tools::shapes::cube());
        }
        const tools::Frame drawn = draw(turned_camera(frame));
        shown += drawn.picture.visible_ids().size();
        culled += live.size() - drawn.lists.ids().size();
    }
    EXPECT_GT(shown, 200U);
    EXPECT_GT(culled, 500U);
}

}  // namespace
}  // namespace sightline::tests
