#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/matrix_access.hpp>

#include "every_method.hpp"
#include "renderer/matrices.hpp"

namespace sightline::tests {
namespace {

constexpr double fov = glm::radians(60.0);
constexpr double aspect = 16.0 / 9;

TEST_P(EveryMethod, EachClipConventionCullsAlike) {
    const Id too_near = add_cube({0, 0, -0.7}, 0.1);
    const Id past_near = add_cube({0, 0, -1.2}, 0.1);
    const Id past_far = add_cube({0, -5, -110});
    const Id upper_wall = add_wall({{0, 10, -10}, {40, 18, 1}});
    const Id above = add_cube({0, 5, -15});
    const Id below = add_cube({0, -5, -15});
    for (int choice = 0; choice < 8; ++choice) {
        SCOPED_TRACE(choice);
        const bool from_zero = (choice & 1) != 0;
        const ClipConvention clip{
            .depth_range = from_zero ? DepthRange::zero_to_one : DepthRange::minus_one_to_one,
            .reversed_depth = (choice & 2) != 0,
            .flipped_y = (choice & 4) != 0};
        const auto [first, last] = clip.reversed_depth ? std::pair(100., 1.) : std::pair(1., 100.);
        const glm::dmat4 projection = from_zero ? glm::perspectiveRH_ZO(fov, aspect, first, last)
                                                : glm::perspectiveRH_NO(fov, aspect, first, last);
        expect(camera(projection, clip), {.shown = {past_near, upper_wall, below},
                                          .outside = {too_near, past_far},
                                          .occluded = {above}});
    }
}

TEST_P(EveryMethod, AnInfiniteOrHugeFarPlaneKeepsADistantBox) {
    const Id distant = add_cube({0, 0, -1e9}, 1e8);
    const Id behind_eye = add_cube({0, 0, 5});
    const ClipConvention reversed{.reversed_depth = true};
    glm::dmat4 infinite = glm::perspectiveRH_ZO(fov, aspect, 1.0, 2.0);
    infinite[2][2] = 0;
    infinite[3][2] = 0.05;
    for (const glm::dmat4& projection :
         {infinite, glm::perspectiveRH_ZO(fov, aspect, 1e18, 0.05)}) {
        expect(camera(projection, reversed), {.shown = {distant}, .outside = {behind_eye}});
    }
    expect(camera(glm::perspectiveRH_ZO(fov, aspect, 0.05, 1e18), {}),
           {.kept = {distant}, .outside = {behind_eye}});
}

TEST_P(EveryMethod, AnOffAxisFrustumIsNotMadeSymmetric) {
    expect(camera(glm::frustumRH_ZO(-0.02, 0.18, -0.056, 0.056, 0.1, 1000.0), {}),
           {.shown = {add_cube({16, 0, -10})}, .outside = {add_cube({-5, 0, -10})}});
}

TEST_P(EveryMethod, AReflectionInWaterClipsAtTheSurfaceAndFlipsOccluders) {
    const glm::dmat4 mirrored_eye =
        glm::scale(glm::translate(glm::dmat4(1), {0, -2, 0}), {1, -1, 1});
    const glm::dvec4 water = glm::transpose(glm::inverse(mirrored_eye)) * glm::dvec4(0, 1, 0, 0);
    // Lengyel's oblique near plane.
    const glm::dmat4 upright = glm::perspectiveRH_ZO(fov, aspect, 0.1, 1000.0);
    const glm::dvec4 far_corner = glm::inverse(upright) * glm::dvec4(0, -1, 1, 1);
    View view = camera(glm::row(upright, 2, water / glm::dot(water, far_corner)), {});
    view.view = tools::to_floats(mirrored_eye);

    const Id facing_wall = add_wall({{6, 4, -10}, {8, 8, 1}});
    add_wall({{-6, 4, -10}, {8, 8, 1}, 180});
    expect(view, {.shown = {facing_wall, add_cube({0, 3, -20}), add_cube({-12, 7, -20})},
                  .outside = {add_cube({0, -3, -20})},
                  .occluded = {add_cube({12, 7, -20})}});
}

TEST_P(EveryMethod, AnOrthographicWallHidesNothingWhereTheNearPlaneCutsIt) {
    add_wall({{0, 0, 0}, {40, 40, 1}, 45});
    const Id before = add_cube({8, 0, -3});
    const Id behind = add_cube({8, 4, -20});
    const Id behind_clipped_part = add_cube({-8, 0, -20});
    expect(camera({.width = 192, .height = 108, .ortho_height = 20}),
           {.shown = {before, behind_clipped_part}, .occluded = {behind}});
}

TEST_P(EveryMethod, JitterShowsASliverOnTheFramesWhereItCoversASample) {
    add(Shape::square, covering({-9, -9, 96, 120}, 10));
    const Id sliver = add(Shape::cube, covering({86, 50, 96.25, 60}, 15));
    int frames_shown = 0;
    for (const double eighths : {-3.5, 3.5, -2.5, 0.5, 2.5, -1.5, 1.5, -0.5}) {
        View view = camera();
        view.projection[8] = static_cast<float>(-eighths / 8 * 2 / small_lens.width);
        frames_shown += contains(draw(view).picture.visible_ids(), sliver) ? 1 : 0;
    }
    EXPECT_EQ(frames_shown, 2);
}

TEST_P(EveryMethod, EachEyeOfAPairHasItsOwnFrustum) {
    const Id at_edge = add_cube({0.53, 0, -0.5}, 0.01);
    expect(camera({.eye = {-0.032, 0, 0}, .target = {-0.032, 0, -1}}), {.outside = {at_edge}});
    expect(camera({.eye = {0.032, 0, 0}, .target = {0.032, 0, -1}}), {.shown = {at_edge}});
}

TEST_P(EveryMethod, ViewsThatTakeTurnsOnBothSidesOfAWallEachKeepTheirCube) {
    add_wall({{0, 0, -10}, {40, 40, 1}}, Look::two_sided);
    const std::array cubes{add_cube({0, 0, -5}), add_cube({0, 0, -15})};
    const std::array views{camera(), camera({.eye = {0, 0, -20}})};
    for (int frame = 0; frame < 10; ++frame) {
        expect(views[frame % 2], {.shown = {cubes[frame % 2]}, .frames = 1});
    }
    expect(views[0], {.shown = {cubes[0]}, .occluded = {cubes[1]}});
}

TEST_P(EveryMethod, ASiteFarFromZeroCullsAsOneAtZero) {
    for (const double x : {0.0, 35e3, 5e6 + 0.123}) {
        SCOPED_TRACE(x);
        clear();
        add_wall({{x - 5, 0, -2}, {10, 10, 1}});
        // Floats are half a metre apart at 5,000 km.
        expect(camera({.eye = {x, 0, 0}, .target = {x, 0, -1}}),
               {.shown = {add_cube({x + 0.05, 0, -2.2}, 0.08)},
                .outside = {add_cube({x + 2.4, 0, -2.2}, 0.08)},
                .occluded = {add_cube({x - 0.2, 0, -2.2}, 0.08)}});
    }
}

TEST_P(EveryMethod, OnlyTheViewportsDepthIsReadAndAnEmptyOneDoesNoHarm) {
    start_afresh([](tools::RendererOptions& options) { options.least_target_size = {480, 270}; });
    add_wall({{-20, 0, -10}, {40, 40, 1}});
    const Expected expected{
        .shown = {add_cube({2, 0, -15}), add_cube({11.5, 8.5, -15}), add_cube({11.5, -8.5, -15})},
        .occluded = {add_cube({-5, 0, -15})}};
    View view = camera({.width = 200, .height = 150});
    view.viewport = {100, 50, 200, 150};
    expect(view, expected);
    view.viewport = {};
    EXPECT_THAT(draw(view).lists.ids(), testing::IsEmpty());
    expect(camera({.width = 512, .height = 288}), expected);
}

}  // namespace
}  // namespace sightline::tests
