// Levels of detail, clusters and the two lossy options.

#include "every_method.hpp"
#include "loader/shapes.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

constexpr auto custom = static_cast<std::uint32_t>(Shape::custom);

TEST_P(EveryMethod, TheCoarsestLevelWithinAPixelOfErrorIsDrawn) {
    const std::array<CoarserLevel, 2> levels{
        {{shapes::sphere(8), 0.1F}, {shapes::sphere(4), 0.4F}}};
    stage().set_geometry(custom, shapes::sphere(16), levels);
    // A pixel spans 0.0107 m for each metre of distance.
    const Ids spheres{add(Shape::custom, at({{-1.5, 0, -4}})),
                      add(Shape::custom, at({{0, 0, -20}})), add(Shape::custom, at({{8, 0, -80}})),
                      add(Shape::custom, at({{20, 0, -80}, {10, 10, 10}}))};
    const DrawnLists lists = expect(camera(), {.kept = spheres}).lists;
    Ids chosen;
    for (const Id id : spheres) chosen.push_back(level_of(lists.levels, id));
    EXPECT_THAT(chosen, testing::ElementsAre(0, 1, 2, 0));
    EXPECT_EQ(lists.triangles, 224U + 48 + 8 + 224);
}

TEST_P(EveryMethod, AHoleInACoarseLevelShowsWhatIsBehindIt) {
    const CoarserLevel with_gap{shapes::panes(2, 0.8F), 0.1F};
    stage().set_geometry(custom, shapes::square(), {&with_gap, 1});
    add(Shape::custom, at({{0, 0, -10}, {10, 10, 1}}));
    const Id cube = add_cube({0, 0, -15});
    View view = camera();
    expect(view, {.occluded = {cube}});
    view.level_error_pixels = 1000;
    expect(view, {.shown = {cube}});
}

/// Enough triangles for the stage to split it into clusters.
Geometry fine_sphere() {
    return shapes::sphere(96);
}

TEST_P(EveryMethod, NoClusterThatDrawsIsDroppedByItsCone) {
    stage().set_geometry(custom, fine_sphere());
    const Transform turned = at({{0, 0, -10}, {6, 6, 6}, 40, {1, 1, 1}});
    const Id sphere = add(Shape::custom, stretched(turned, {-3, 1, 0.3}));
    const Expected expected{.shown = {sphere}, .frames = 2};
    expect(camera(), expected);

    View shadow_map = camera();
    shadow_map.culled_faces = CulledFaces::front;
    expect(shadow_map, expected);

    stage().edit(sphere, [](InstanceDesc& desc) { desc.flags.two_sided = true; });
    expect(camera({.eye = {0, 0, -10}}), expected);
}

TEST_P(EveryGpuMethod, ClustersAreCulledByConeFrustumAndDepth) {
    stage().set_geometry(custom, fine_sphere());
    const Id sphere = add(Shape::custom, at({{0, 0, -15}, {12, 12, 12}}));
    const auto triangles = [&](const View& view) {
        return static_cast<double>(expect(view, {.shown = {sphere}}).lists.triangles);
    };
    const auto frustum_alone = [](View view, CulledFaces faces) {
        view.occlusion = false;
        view.culled_faces = faces;
        return view;
    };
    const double whole = triangles(frustum_alone(camera(), CulledFaces::none));
    EXPECT_EQ(whole, 9024);
    EXPECT_LT(triangles(frustum_alone(turned_camera(55), CulledFaces::none)), 0.6 * whole);
    const double facing = triangles(frustum_alone(camera(), CulledFaces::back));
    EXPECT_LT(facing, 0.7 * whole);
    if (always_occludes()) {
        add_wall({{-9.5, 0, -5}, {20, 20, 1}});
        EXPECT_LT(triangles(camera()), 0.7 * facing);
    }
}

TEST_P(EveryMethod, AMinimumSizeLosesOnlySmallInstancesThatAreNotExempt) {
    const Id small = add(Shape::cube, covering({90, 50, 92, 52}, 10));
    const Id exempt = add(Shape::cube, covering({100, 50, 102, 52}, 10));
    stage().edit(exempt, [](InstanceDesc& desc) { desc.flags.keep_when_small = true; });
    const Id thin_but_long = add(Shape::cube, covering({80, 60, 110, 62}, 10));
    View view = camera();
    const Frame whole = expect(view, {.shown = {small, exempt, thin_but_long}});

    view.min_pixels = 6;
    const Difference difference = compare(renderer().draw(view).picture, whole.picture);
    EXPECT_EQ(difference.lost, Ids{small});
    EXPECT_EQ(difference.pixels, 4U);
}

TEST_P(EveryGpuMethod, ReprojectionShowsWhatIsUncoveredOneFrameLate) {
    start_afresh([](RendererOptions& options) {
        options.gpu.reprojection = true;
        options.gpu.back_off = false;
    });
    const Id wall = add_wall();
    const Id cube = add_cube({0, 0, -15});
    expect(camera(), {.shown = {wall}, .occluded = {cube}});

    stage().remove(wall);
    const Frame reference = renderer().draw_unculled(camera());
    EXPECT_EQ(compare(renderer().draw(camera()).picture, reference.picture).lost, Ids{cube});
    expect(camera(), {.shown = {cube}});
}

}  // namespace
}  // namespace sightline::tests
