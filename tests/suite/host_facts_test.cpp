// Hosts that leave facts unstated, or that draw in a way of their own.

#include <glm/ext/matrix_clip_space.hpp>

#include "every_method.hpp"
#include "loader/shapes.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

constexpr double fov = glm::radians(60.0);
constexpr double aspect = 16.0 / 9;

void forget_clip(View& told) {
    told.clip = {};
}

TEST_P(EveryMethod, AnUnstatedDepthRangeKeepsWhatIsJustPastEitherNearPlaneAndStillCulls) {
    tell_culler(forget_clip);
    const Id wall = add_wall();
    const Id past_near = add_cube({0, 0, -1.3}, 0.1);
    Expected expected{.shown = {wall, past_near}, .occluded = {add_cube({3, 0, -40})}};
    // A Vulkan image does not say whether a shader mapped its depths from -1 to 1, so the wall
    // counts as the farther of the two that it could be.
    if (GetParam().options.method != Method::vulkan)
        expected.occluded.push_back(add_cube({3, 0, -15}));
    expect(camera(glm::perspectiveRH_NO(fov, aspect, 1., 100.), conventions::opengl), expected);
    expect(camera(glm::perspectiveRH_ZO(fov, aspect, 1., 100.), conventions::vulkan), expected);
}

TEST_P(EveryMethod, AWallBeforeEitherNearPlaneHidesNothingWithTheDepthRangeUnstated) {
    tell_culler(forget_clip);
    add_wall({{0, 0, -0.7}, {40, 40, 1}});
    const Expected expected{.shown = {add_cube({0, 0, -15})}};
    expect(camera(glm::perspectiveRH_NO(fov, aspect, 1., 100.), conventions::opengl), expected);
    expect(camera(glm::perspectiveRH_ZO(fov, aspect, 1., 100.), conventions::vulkan), expected);
}

TEST_P(EveryMethod, ReversedDepthIsFoundFromAPerspectiveProjection) {
    tell_culler(forget_clip);
    const Id wall = add_wall({{0, 0, -10}, {40, 40, 1}}, Look::two_sided);
    const Expected expected{.shown = {wall, add_cube({0, 0, -5})},
                            .occluded = {add_cube({3, 0, -15})}};
    expect(camera(glm::perspectiveRH_ZO(fov, aspect, 100., 1.), {DepthRange::zero_to_one, true}),
           expected);
    expect(
        camera(glm::perspectiveRH_NO(fov, aspect, 100., 1.), {DepthRange::minus_one_to_one, true}),
        expected);
}

TEST_P(EveryMethod, WithCulledFacesUnstatedBackFacesAreKeptAndHideNothing) {
    tell_culler([](View& told) { told.culled_faces = CulledFaces::unstated; });
    // It has enough triangles for clusters, which all face away from an eye inside it.
    stage().set_geometry(static_cast<std::uint32_t>(Shape::custom), shapes::sphere(96));
    const Id dome = add(Shape::custom, at({{0, 0, 0}, {40, 40, 40}}));
    View culls_none = camera();
    culls_none.culled_faces = CulledFaces::none;
    expect(culls_none, {.shown = {dome}});

    add_wall({{0, 0, -10}, {40, 40, 1}, 180});
    expect(camera(), {.shown = {add_cube({0, 0, -15}), add_cube({9, 0, -30})}});
}

// Direct3D's habit: the eye looks down +Z, and a clockwise triangle is a front face.
TEST_P(EveryMethod, InALeftHandedWorldClockwiseTrianglesAreFrontFaces) {
    const Id wall = add(Shape::square, at({{0, 0, 10}, {40, 40, 1}, 180}));
    const Id cube = add_cube({0, 0, 15});
    View view = camera(glm::perspectiveLH_ZO(fov, aspect, 0.1, 100.), conventions::direct3d);
    view.culled_faces = CulledFaces::back;
    expect(view, {.shown = {wall}, .outside = {add_cube({0, 0, -15})}, .occluded = {cube}});

    stage().move(wall, at({{0, 0, 10}, {40, 40, 1}}));
    expect(view, {.shown = {cube}});
}

TEST_P(EveryMethod, AHostThatKeepsOneWindingShowsTheOtherSideOfAMirroredWall) {
    View view = camera();
    view.flips_mirrored = false;
    const Id wall = add_wall({{0, 0, -10}, {-40, 40, 1}});
    const Id cube = add_cube({0, 0, -15});
    expect(camera(), {.shown = {wall}, .occluded = {cube}});
    expect(view, {.shown = {cube}});

    stage().move(wall, at({{0, 0, -10}, {-40, 40, 1}, 180}));
    expect(view, {.shown = {wall}, .occluded = {cube}});
}

TEST_P(EveryMethod, AHostThatKeepsOneWindingShowsTheFarClustersOfAMirroredMesh) {
    stage().set_geometry(static_cast<std::uint32_t>(Shape::custom), shapes::sphere(96));
    const Id sphere = add(Shape::custom, at({{0, 0, -15}, {-12, 12, 12}}));
    View view = camera();
    view.flips_mirrored = false;
    expect(view, {.shown = {sphere, add_cube({0, 0, -15})}});
}

TEST_P(EveryMethod, UnstatedBitsAndSamplesLoseNeitherATieNorOneSample) {
    start_afresh([](RendererOptions& options) {
        options.ties = Ties::last_drawn;
        options.states_facts = false;
        options.depth_format = DepthFormat::unorm16;
    });
    // Here a step of depth is 14 m, so the panel ties with the wall, and is drawn after it.
    add_wall({{0, 0, -300}, {900, 900, 1}});
    const Id panel = add_wall({{0, 0, -301}, {50, 50, 1}});
    const Id far_behind = add_cube({200, 0, -900}, 30);
    expect(camera(), {.kept = {panel}, .occluded = {far_behind}});
    EXPECT_TRUE(contains(renderer().draw_unculled(camera()).picture.visible_ids(), panel));

    expect_one_sample_of_four_to_show();
}

TEST_P(EveryMethod, DepthToleranceKeepsALineThatShowsThroughAWallWithPolygonOffset) {
    add_wall({{0, 0, -10}, {40, 40, 1}, 30});
    const Id line = add(Shape::line, at({{0, 0.05, -10.012}, {1, 1, 1}, 30}));
    // A pixel is 0.11 m wide there, over which the wall recedes by 0.06 m.
    renderer().set_polygon_offset(8);
    const Id decal = add_wall({{0, 2, -10.2}, {0.3, 0.3, 1}});
    View view = camera();
    view.depth_tolerance = 1.5F;
    expect(view, {.shown = {line, decal}, .occluded = {add_cube({0, -2, -20})}});
}

}  // namespace
}  // namespace sightline::tests
