#include "every_method.hpp"

namespace sightline::tests {
namespace {

using tools::DepthFormat;
using tools::Lens;

TEST_P(EveryMethod, AWallHidesTheSmallBoxesAFewUnitsBehindIt) {
    const Id wall = add_wall({{0, 0, -10}, {14, 9, 1}});
    const Ids boxes = add_grid({0, 0, -13}, 24, 14, 0.55);
    const Id beside = add_cube({10.5, 0, -13});
    for (const Lens& lens : {small_lens, Lens{.width = 192, .height = 108, .ortho_height = 13}}) {
        expect(camera(lens), {.shown = {wall, beside}, .occluded = boxes});
    }
}

TEST_P(EveryMethod, TheLastColumnAndRowOfAnOddSizeAreNotDropped) {
    for (const Lens& lens : {Lens{1921, 9, 1}, Lens{9, 1081}, Lens{241, 137}, Lens{7, 5}}) {
        SCOPED_TRACE(lens.width);
        clear();
        const double right = lens.width;
        const double bottom = lens.height;
        add(Shape::square, covering({-9, -9, right - 1, bottom - 1}, 10, lens));
        const auto cube = [&](const Pixels& pixels) {
            return add(Shape::cube, covering(pixels, 15, lens));
        };
        expect(camera(lens),
               {.shown = {cube({right * 0.6, 1, right, 2}), cube({1, bottom * 0.6, 2, bottom})},
                .occluded = {add(Shape::cube, covering({0.2, 0.2, 0.8, 0.8}, 20, lens))}});
    }
}

TEST_P(EveryMethod, HalfOfAVeryWideOrTallViewStaysUncovered) {
    const Lens wide{2048, 64, 3};
    add(Shape::square, covering({-9, -9, 1024, 80}, 10, wide));
    expect(camera(wide), {.shown = {add(Shape::cube, covering({700, 9, 1100, 50}, 15, wide))},
                          .occluded = {add(Shape::cube, covering({90, 9, 490, 50}, 15, wide))}});
    clear();
    const Lens tall{64, 2048};
    add(Shape::square, covering({-9, 1024, 80, 2060}, 10, tall));
    expect(camera(tall), {.shown = {add(Shape::cube, covering({9, 990, 50, 1390}, 15, tall))},
                          .occluded = {add(Shape::cube, covering({9, 1550, 50, 1950}, 15, tall))}});
}

TEST_P(EveryMethod, AViewOfOnePixelSeesPastAWallThatMissesItsCentre) {
    // By just more than the sixteenth of a pixel that the coarsest rasteriser snaps to.
    const Id wall = add_wall({{-21, 0, -10}, {40, 40, 1}});
    const Id cube = add_cube({0, 0, -15}, 3);
    expect(camera(Lens{1, 1}), {.shown = {cube}});
    stage().move(wall, at({{0, 0, -10}, {40, 40, 1}}));
    expect(camera(Lens{1, 1}), {.occluded = {cube}});
}

TEST_P(EveryMethod, AHoleOfOnePixelIsFoundAtEveryAlignment) {
    // Holes 65 pixels apart meet the pyramid's texels in each of 64 ways.
    const Lens lens{64 * 65, 40, 1};
    add(Shape::square, covering({-9, -9, 4200, 20}, 10, lens));
    add(Shape::square, covering({-9, 21, 4200, 50}, 10, lens));
    Ids cubes;
    for (int step = 0; step < 64; ++step) {
        const double hole = 65.0 * step + 32;
        add(Shape::square, covering({hole - 33, 19, hole, 22}, 10, lens));
        add(Shape::square, covering({hole + 1, 19, hole + 34, 22}, 10, lens));
        const double left = hole - step * 7 % 33;
        cubes.push_back(add(Shape::cube, covering({left, 3, left + 33, 36}, 15, lens)));
    }
    expect(camera(lens), {.shown = cubes});
}

TEST_P(EveryMethod, AFloorThroughTheNearPlaneIsKeptAndOccludes) {
    add_wall({{0, 19, -10}, {40, 40, 1}});
    const Id floor = add(Shape::cube, at({{0, -1.05, -22.5}, {40, 0.1, 55}}));
    expect(camera(),
           {.shown = {floor}, .occluded = {add_cube({0, 2, -15}), add_cube({0, -2.5, -6})}});
}

TEST_P(EveryMethod, ARoomIsKeptFromInsideAndWhenTheNearPlaneCutsIt) {
    const Id room = add(Shape::cube, at({{0, 0, 0}, {10, 10, 10}}), Look::two_sided);
    const Expected expected{.shown = {room, add_cube({0, 0, -3})},
                            .occluded = {add_cube({3, 0, -15})}};
    expect(camera(), expected);
    expect(camera({.eye = {0, 0, 5.05}}), expected);
}

TEST_P(EveryMethod, ATieInDepthIsVisibleInEachFormat) {
    for (const DepthFormat format :
         {DepthFormat::float32, DepthFormat::unorm24, DepthFormat::unorm16}) {
        SCOPED_TRACE(static_cast<int>(format));
        if (format != GetParam().options.depth_format) {
            start_afresh([&](tools::RendererOptions& options) { options.depth_format = format; });
        }
        Expected expected{.frames = 10};
        for (const DVec3& centre : {DVec3{0, 0, -10}, DVec3{6.5, 3.5, -7.3}}) {
            expected.kept.push_back(add_wall({centre, {4, 4, 1}}));
            expected.kept.push_back(add_wall({centre}));
        }
        expected.occluded = {add_cube({0, 0, -15})};
        try {
            expect(camera(), expected);
        } catch (const tools::LibraryError& error) {
            // A Vulkan device need not have 24 bits.
            if (format != DepthFormat::unorm24 || error.code() != ErrorCode::unsupported) throw;
        }
    }
}

TEST_P(EveryMethod, ASlitUnderTwoPixelsWideShowsWhatIsBehindIt) {
    for (const double width : {1.8, 0.3}) {
        clear();
        add(Shape::square, covering({-9, -9, 99.5 - width / 2, 120}, 10));
        add(Shape::square, covering({99.5 + width / 2, -9, 200, 120}, 10));
        expect(camera(),
               {.shown = {add_cube({0, 0, -15}, 2)}, .occluded = {add_cube({7, 0, -15})}});
    }
}

TEST_P(EveryMethod, ABoltOfHalfAPixelIsKeptAndHidesOnlyItsSample) {
    const Id bolt = add(Shape::cube, covering({96.25, 54.25, 96.75, 54.75}, 10));
    const Id behind = add(Shape::cube, covering({96.1, 54.1, 97.9, 54.9}, 15));
    expect(camera(), {.shown = {bolt, behind}});
}

TEST_P(EveryMethod, OneSampleOfFourIsEnoughToBeSeen) {
    expect_one_sample_of_four_to_show();
}

TEST_P(EveryMethod, GlassAndCutOutsHideNothingButCanBeHidden) {
    for (const Look look : {Look::glass, Look::cut_out}) {
        clear();
        const Id pane = add_wall({{0, 0, -10}, {40, 40, 1}}, look);
        add_wall({{0, 0, -20}, {80, 80, 1}});
        expect(camera(), {.shown = {pane, add_cube({0, 0, -15})},
                          .occluded = {add_wall({{5, 0, -25}}, look)}});
    }
}

TEST_P(EveryMethod, AWallFlaggedNeverToOccludeHidesNothing) {
    const Id wall = add_wall();
    stage().edit(wall, [](InstanceDesc& desc) { desc.flags.never_occludes = true; });
    expect(camera(), {.shown = {wall}, .kept = {add_cube({0, 0, -15})}});
}

TEST_P(EveryMethod, OnlyTheSidesOfAWallThatAreDrawnOcclude) {
    const Transform facing_away = at({{0, 0, -10}, {40, 40, 1}, 180});
    const Id wall = add(Shape::square, facing_away);
    const Id cube = add_cube({0, 0, -15});
    expect(camera(), {.shown = {cube}});

    stage().move(wall, stretched(facing_away, {1, 1, -1}));
    expect(camera(), {.shown = {wall}, .occluded = {cube}});

    stage().move(wall, facing_away);
    stage().edit(wall, [](InstanceDesc& desc) { desc.flags.two_sided = true; });
    expect(camera(), {.shown = {wall}, .occluded = {cube}});
}

TEST_P(EveryMethod, WhatASectionOrALayerRemovesDoesNotOcclude) {
    const Id wall = add_wall();
    const Id cube = add_cube({0, 0, -15});
    stage().edit(wall, [](InstanceDesc& desc) { desc.layers = 1; });
    expect(camera(), {.occluded = {cube}});

    View other_layer = camera();
    other_layer.layers = 2;
    expect(other_layer, {.shown = {cube}, .outside = {wall}});

    Plane plane{{0, 0, -1}, -12};
    View section = camera();
    section.clip_planes = {&plane, 1};
    expect(section, {.shown = {cube}, .outside = {wall}});

    plane = {{1, 0, -1}, -12};  // Cuts the wall at x = 2.
    expect(section, {.shown = {wall, cube}, .occluded = {add_cube({9, 0, -15})}});
}

TEST_P(EveryMethod, ALargeBoxThatPeeksOutAtTheEdgeIsKeptAtEveryAngle) {
    add_cube({0, 0, -20}, 20);
    const Id peeking = add_cube({14, 0, -30}, 20);
    for (const double degrees : {0, 1, 5, 15, 30, 60, 85}) {
        SCOPED_TRACE(degrees);
        expect(turned_camera(degrees), {.shown = {peeking}, .frames = 2});
    }
}

TEST_P(EveryMethod, AbuttingPanelsAddUpToOneWall) {
    for (int column = 0; column < 10; ++column) {
        for (int row = 0; row < 10; ++row) {
            add_wall({{4.0 * column - 18, 4.0 * row - 18, -10}, {4, 4, 1}});
        }
    }
    expect(camera(), {.occluded = {add_cube({0, 0, -15}), add_cube({6, 3, -15})}});
}

TEST_P(EveryMethod, DepthToleranceKeepsADecalThatIsPulledThroughItsWall) {
    add_wall();
    const Id decal = add_wall({{0, 0, -10.01}});
    expect(camera(), {.occluded = {decal}});

    stage().displace(decal, at({{0, 0, -9.995}}));
    View view = camera();
    view.depth_tolerance = 0.02F;
    expect(view, {.shown = {decal}, .occluded = {add_cube({4, 0, -11})}});
}

}  // namespace
}  // namespace sightline::tests
