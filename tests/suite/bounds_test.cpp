#include <limits>

#include "every_method.hpp"
#include "loader/shapes.hpp"

namespace sightline::tests {
namespace {

TEST_P(EveryMethod, ABeamWithNoCornerInViewIsKept) {
    expect(camera(), {.shown = {add(Shape::cube, at({{60, 0, -10}, {200, 1, 1}}))},
                      .outside = {add(Shape::cube, at({{60, 9, -10}, {200, 1, 1}}))}});
}

TEST_P(EveryMethod, TheTipOfATurnedMirroredOrLongCubeIsKept) {
    const auto mirrored = [&](double x) {
        return add(Shape::cube, at({{x, 0, -20}, {-13, -13, -13}, 45, {0, 0, 1}}));
    };
    const auto needle = [&](double x) {
        return add(Shape::cube, at({{x, 0, -10}, {1, 1, 50}, 90}));
    };
    expect(camera(),
           {.shown = {mirrored(35), needle(-33)}, .outside = {mirrored(45), needle(-40)}});
}

TEST_P(EveryMethod, AShearedSphereReachesPastItsLongestAxis) {
    const auto sheared = [&](double x) {
        return add(Shape::sphere,
                   stretched(at({{x, 0, -20}, {2, 2, 2}, 45, {0, 0, 1}}), {10, 1, 1}));
    };
    // The view's left edge is at x = -20.5.
    expect(camera(), {.shown = {sheared(-29)}, .outside = {sheared(-45)}});
}

TEST_P(EveryMethod, FlatThinAndCollapsedShapesAreKeptWhenTheyDraw) {
    const Id flat = add_wall({{-3, 0, -10}, {2, 2, 0}}, Look::two_sided);
    const Id line = add(Shape::line, at({{3, 1, -10}, {4, 1, 1}}));
    const Id line_outside = add(Shape::line, at({{30, 1, -10}, {4, 1, 1}}));
    const Id cube = add_cube({0, 0, -10}, 0);
    expect(camera(), {.shown = {flat, line}, .outside = {line_outside}});
    stage().move(cube, at({{0, 0, -10}}));
    expect(camera(), {.shown = {flat, line, cube}});
}

TEST_P(EveryMethod, BoundsThatAreNotFiniteKeepOnlyTheirOwnInstance) {
    add_wall();
    Ids hidden = add_grid({0, 0, -15}, 25, 20, 0.6);
    Ids outside = add_grid({0, 0, 15}, 25, 20, 0.6);
    const Ids untrusted{hidden.back(), outside.back()};
    hidden.pop_back();
    outside.pop_back();
    using Limits = std::numeric_limits<float>;
    for (const float bad : {Limits::quiet_NaN(), Limits::infinity()}) {
        for (const Id id : untrusted) {
            stage().edit(id, [&](InstanceDesc& desc) {
                desc.bounds = Box{{0, 0, 0}, {1, bad, 1}};
            });
        }
        expect(camera(), {.kept = untrusted, .outside = outside, .occluded = hidden});
    }
}

TEST_P(EveryMethod, ADeformedMeshIsKeptByItsOwnBoundsOrAFlag) {
    const Id bounded = add_cube({13, 2, -10});
    const Id flagged = add_cube({13, -2, -10});
    expect(camera(), {.outside = {bounded, flagged}});

    stage().edit(bounded, [](InstanceDesc& desc) { desc.bounds = Box{{-6, -1, -1}, {1, 1, 1}}; });
    stage().edit(flagged, [](InstanceDesc& desc) { desc.flags.always_drawn = true; });
    stage().displace(bounded, at({{8, 2, -10}}));
    stage().displace(flagged, at({{8, -2, -10}}));
    expect(camera(), {.shown = {bounded, flagged}});
}

TEST_P(EveryMethod, TheRestPoseOfADeformedMeshHidesNothing) {
    const Id wall = add_wall({{0, 0, -10}, {5, 5, 1}});
    const Id cube = add_cube({0, 0, -15});
    expect(camera(), {.occluded = {cube}});

    stage().edit(wall, [](InstanceDesc& desc) { desc.bounds = Box{{-2, -2, -1}, {2, 2, 1}}; });
    stage().displace(wall, at({{5, 0, -10}, {5, 5, 1}}));
    expect(camera(), {.shown = {wall, cube}});
}

TEST_P(EveryMethod, AllInstancesOfAMeshThatGrowsUseItsNewBounds) {
    Ids instances;
    for (int i = 0; i < 100; ++i) {
        // Glass, so that none hides another.
        instances.push_back(add(Shape::custom, at({{36, i * 0.1 - 5, -30}}), Look::glass));
    }
    expect(camera(), {.outside = instances});

    tools::Geometry grown = tools::shapes::cube();
    for (Vec3& corner : grown.positions) corner = {20 * corner[0], 20 * corner[1], 20 * corner[2]};
    grown.bounds = {{-10, -10, -10}, {10, 10, 10}};
    stage().set_geometry(static_cast<std::uint32_t>(Shape::custom), grown);
    expect(camera(), {.shown = instances});
}

TEST_P(EveryMethod, AMarginKeepsASpriteCentredOffScreenOrBehindAnEdge) {
    add(Shape::square, covering({96, -50, 250, 160}, 10));
    const auto sprite = [&](double x, float margin) {
        const Id id = add(Shape::cube, covering({x - 0.1, 54, x + 0.1, 54.2}, 15));
        stage().edit(id, [&](InstanceDesc& desc) { desc.margin_pixels = margin; });
        return id;
    };
    expect(camera(), {.kept = {sprite(-5, 10), sprite(101, 10)},
                      .outside = {sprite(-5, 0), sprite(-40, 10)},
                      .occluded = {sprite(150, 10)}});
}

TEST_P(EveryMethod, BoundsAndWindingBelongToEachInstance) {
    Expected expected;
    for (int i = 0; i < 100; ++i) {
        const double x = 2.0 * i - 150;
        const Id panel = add_wall({{x, 0, -10}, {i % 2 == 0 ? 1.8 : -1.8, 4, 1}});
        const Id behind = add_cube({1.2 * x, 0, -12}, 0.3);
        if (std::abs(x) < 10) {
            expected.shown.push_back(panel);
            expected.occluded.push_back(behind);
        } else if (std::abs(x) > 10) {
            expected.outside.push_back(panel);
        }
    }
    expect(camera({.width = 480, .height = 270}), expected);
}

}  // namespace
}  // namespace sightline::tests
