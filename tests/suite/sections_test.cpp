// What a CAD user does all day: cutting, hiding, masking and fading, and asking why.

#include <algorithm>
#include <cmath>
#include <random>

#include "every_method.hpp"
#include "sightline/explain.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

double height_above(const Plane& plane, const DVec3& point) {
    const auto [a, b, c] = plane.normal;
    return (a * point[0] + b * point[1] + c * point[2] + plane.offset) / std::hypot(a, b, c);
}

TEST_P(EveryMethod, AWallThatComesAndGoesOnAlternateFramesHidesOnlyWhileItIsThere) {
    const Id wall = add_wall();
    const Id cube = add_cube({0, 0, -15});
    const Plane behind_the_wall{{0, 0, -1}, -12};
    enum Means : std::uint8_t { hiding, masking, cutting, fading, means_count };
    expect(camera(), {.occluded = {cube}});

    const auto frames = play(2 * means_count, [&](std::uint32_t frame) {
        const std::uint32_t means = frame % 2 == 0 ? frame / 2 : std::uint32_t{means_count};
        stage().edit(wall, [&](InstanceDesc& desc) {
            desc.flags.hidden = means == hiding;
            desc.flags.see_through = means == fading;
            desc.layers = 1;
        });
        View view = camera();
        if (means == masking) view.layers = 2;
        if (means == cutting) view.clip_planes = {&behind_the_wall, 1};
        return view;
    });
    for (std::uint32_t frame = 0; frame < frames.size(); ++frame) {
        const Ids seen = frame % 2 == 1        ? Ids{wall}
                         : frame / 2 == fading ? Ids{wall, cube}
                                               : Ids{cube};
        EXPECT_EQ(frames[frame].picture.visible_ids(), seen) << "frame " << frame;
        EXPECT_EQ(contains(frames[frame].lists.ids(), wall), contains(seen, wall))
            << "frame " << frame;
    }
}

TEST_P(EveryMethod, AWallThatSixPlanesTrimHidesOnlyWithWhatRemains) {
    add_wall();
    // Each plane slants away from the eye, so it cuts the wall 4 m from its middle but no cube.
    std::vector<Plane> planes;
    Ids around;
    for (int side = 0; side < 6; ++side) {
        const double x = std::cos(side * 1.0472);
        const double y = std::sin(side * 1.0472);
        planes.push_back({{-x, -y, -2}, -16});
        around.push_back(add_cube({10.4 * x, 10.4 * y, -20}));
    }
    const Id middle = add_cube({0, 0, -20});
    View view = camera();
    view.clip_planes = planes;
    expect(view, {.shown = around, .occluded = {middle}});

    for (Plane& plane : planes) {
        plane.offset = -21;  // Past the wall's middle.
        expect(view, {.shown = {middle}, .frames = 1});
        plane.offset = -16;
    }
}

TEST_P(EveryMethod, SectionsFlagsAndLayersThatChangeOnEveryFrameChangeNoPixel) {
    std::mt19937 random(7);
    const auto between = [&](double low, double high) {
        return std::lerp(low, high, static_cast<double>(random()) / std::mt19937::max());
    };
    const Ids walls{add_wall({{-6, 0, -10}, {14, 14, 1}, 20}),
                    add_wall({{6, 0, -12}, {16, 16, 1}, -15})};
    Ids cubes = add_grid({0, 0, -16}, 10, 6, 2.4);
    for (const Id id : add_grid({0, 0, -7}, 4, 3, 2.4)) cubes.push_back(id);
    constexpr double cube_radius = 0.8;
    Explainer explainer = or_throw(Explainer::create(stage().scene()));

    std::vector<int> reasons(reason_count);
    for (std::uint32_t frame = 0; frame < 14; ++frame) {
        SCOPED_TRACE("frame " + std::to_string(frame));
        const auto shuffle = [&](InstanceDesc& desc) {
            desc.flags.hidden = random() % 6 == 0;
            desc.flags.see_through = random() % 6 == 0;
            desc.layers = static_cast<std::uint32_t>(1 + random() % 7);
        };
        stage().edit(walls[frame % 2], shuffle);
        for (int edit = 0; edit < 12; ++edit) stage().edit(cubes[random() % cubes.size()], shuffle);
        std::vector<Plane> planes(frame % 7);
        for (Plane& plane : planes) {
            plane.normal = {between(-1, 1), between(-1, 1), between(-1, 1)};
            plane.offset = 12 * plane.normal[2] + between(1, 6);
        }
        View view = camera();
        view.clip_planes = planes;
        view.layers = ~(1U << frame % 3);
        view.occlusion = GetParam().options.method != Method::frustum;

        Expected expected{.frames = 1};
        for (const Id id : cubes) {
            const Placement& placement = stage().placements()[id];
            const auto cuts_away = [&](const Plane& plane) {
                return height_above(plane, stage().model().instances[id].transform.position) <
                       -cube_radius;
            };
            if (placement.hidden || (placement.layers & view.layers) == 0 ||
                std::ranges::any_of(planes, cuts_away)) {
                expected.outside.push_back(id);
            }
        }
        const Ids drawn = expect(view, expected).lists.ids();

        or_throw(explainer.set_view(view, {.ids = drawn}));
        for (const Id id : cubes) {
            const Reason reason =
                or_throw(explainer.explain(stage().placements()[id].handle)).reason;
            EXPECT_EQ(is_kept(reason), contains(drawn, id)) << id << " is " << name_of(reason);
            ++reasons[static_cast<std::size_t>(reason)];
        }
    }
    const auto count_of = [&](Reason reason) { return reasons[static_cast<std::size_t>(reason)]; };
    for (const Reason reason :
         {Reason::visible, Reason::hidden, Reason::masked, Reason::outside_plane}) {
        EXPECT_GT(count_of(reason), 10) << name_of(reason);
    }
    EXPECT_EQ(count_of(Reason::missing) + count_of(Reason::stale_list), 0);
    EXPECT_GE(count_of(Reason::occluded), always_occludes() ? 10 : 0);
}

}  // namespace
}  // namespace sightline::tests
