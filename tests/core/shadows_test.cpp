#include "sightline/shadows.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "allocations.hpp"
#include "caster_oracle.hpp"
#include "sightline/cpu.hpp"
#include "support/full_run.hpp"
#include "support/left_handed.hpp"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::array<std::uint32_t, 1> first_view{0};
constexpr ShadowMapDesc read_by_first{.shadow = {.readers = first_view}};
constexpr DVec3 far_site{5e6, 100, -4e6};

Ids sorted(std::span<const std::uint32_t> span) {
    Ids ids(span.begin(), span.end());
    std::ranges::sort(ids);
    return ids;
}

/// The texel's coordinates from row 0, and the depth, as a host's GPU finds them.
glm::dvec3 place_in(const View& view, const glm::dvec3& world) {
    const glm::dvec4 clip = glm::dmat4(glm::make_mat4(view.projection.data())) *
                            glm::dmat4(glm::make_mat4(view.view.data())) *
                            glm::dvec4(world - glm::make_vec3(view.origin.data()), 1);
    const glm::dvec3 unit = glm::dvec3(clip) / clip.w;
    const double half = view.viewport.width / 2.0;
    return {(unit.x + 1) * half, (view.clip.flipped_y ? 1 - unit.y : 1 + unit.y) * half,
            view.clip.depth_range == DepthRange::zero_to_one ? unit.z : (unit.z + 1) / 2};
}

bool is_within(const glm::dvec3& place, double side, double border) {
    return std::min(place.x, place.y) >= border && std::max(place.x, place.y) <= side - border &&
           place.z >= 0 && place.z <= 1;
}

class Casters : public testing::Test {
protected:
    void cull() {
        require(world.scene.commit());
        require(culler.cull(views));
    }
    [[nodiscard]] Ids listed(std::uint32_t view) const { return sorted(culler.visible(view)); }

    void add_sun(const Vec3& direction, const ShadowMapDesc& map) {
        Cascade cascade;
        require(
            fit_cascades(views[0], {.direction = direction, .distance = 40}, map, {&cascade, 1}));
        views.push_back(cascade.view);
    }

    TrackedScene world;
    CpuCuller culler = require(CpuCuller::create(world.scene, {.back_off = false}));
    std::vector<View> views{view_of({})};
};

MeshHandle add_square(Scene& scene) {
    const std::array<float, 12> corners{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    const std::array<std::uint32_t, 6> indices{0, 1, 2, 0, 2, 3};
    return require(scene.add_mesh({.triangles = {.positions = corners, .indices = indices}}));
}

CasterScore score_of_trials(std::uint32_t trials, CasterTrial::Wall wall) {
    CasterScore score;
    for (std::uint32_t seed = 0; seed < trials && score.lost == 0; ++seed) {
        const CasterTrial trial(seed, wall);
        TrackedScene world;
        for (InstanceDesc speck : trial.specks) {
            speck.mesh = world.cube;
            require(world.scene.add(speck));
        }
        const Occluder occluder{add_square(world.scene), trial.wall, ~0U, true};
        require(world.scene.commit());
        CpuCuller culler = require(CpuCuller::create(world.scene));
        require(culler.set_occluders({&occluder, 1}));
        require(culler.cull(trial.views));
        for (std::uint32_t view = 0; view < trial.views.size(); ++view) {
            score.add(trial, view, sorted(culler.visible(view)));
        }
        EXPECT_EQ(score.lost, 0U) << "seed " << seed;
    }
    return score;
}

TEST(RandomLights, EveryCasterThatCanShadeWhatIsSeenIsKeptAndPlainOnesAreDropped) {
    const CasterScore score =
        score_of_trials(tests::full_run() ? 5000 : 300, CasterTrial::Wall::none);
    EXPECT_GT(score.needed, 30000U);
    EXPECT_GT(score.needless, 30000U);
    EXPECT_LE(score.kept_needlessly, score.needless / 100);
}

TEST(RandomLights, TheReadersDepthDropsMostCastersThatShadeOnlyWhatAWallHides) {
    const CasterScore score =
        score_of_trials(tests::full_run() ? 5000 : 300, CasterTrial::Wall::over_the_left_half);
    EXPECT_GT(score.needed, 10000U);
    EXPECT_GT(score.needless, 1000U);
    EXPECT_LE(score.kept_needlessly, score.needless / 10);
}

TEST_F(Casters, ATowerFarBehindTheEyeIsKeptOnlyIfItsShadowFallsInView) {
    const std::uint32_t up_sun = world.add_cube({0, 44, 200}, 4);
    const std::uint32_t beside = world.add_cube({0, 80, 200}, 4);
    const std::uint32_t past_the_slice = world.add_cube({0, -10, -55}, 4);
    add_sun({0, -0.2F, -1}, read_by_first);
    add_sun({0, -0.2F, -1}, {});
    cull();
    EXPECT_THAT(listed(1), ElementsAre(up_sun));
    EXPECT_THAT(listed(2), ElementsAre(up_sun, beside, past_the_slice)) << "a cached map";
}

TEST_F(Casters, AFaceListsOnlyWhatIsInRangeAndShadesAReader) {
    views.push_back(view_of({.eye = {0, 0, 10}, .forward = {0, 0, 1}}));
    const std::uint32_t ahead = world.add_cube({0, 0, 2});
    const std::uint32_t behind = world.add_cube({0, 0, 8});
    world.add_cube({13, 13, -10});  // In a face's frustum, but 24 from the light.
    const std::array<std::uint32_t, 2> both{0, 1};
    const auto light_with = [&](std::span<const std::uint32_t> readers) {
        const auto faces =
            require(fit_cube_views(SphereVolume{{0, 0, 5}, 20}, {.shadow = {readers}}));
        views.resize(2);
        views.insert(views.end(), faces.begin(), faces.end());
        cull();
        return std::array{listed(2 + 5), listed(2 + 4)};
    };
    EXPECT_THAT(light_with(first_view), ElementsAre(Ids{ahead}, Ids{}));
    EXPECT_THAT(light_with(both), ElementsAre(Ids{ahead}, Ids{behind}));
    EXPECT_THAT(light_with({}), ElementsAre(Ids{ahead}, Ids{behind}));
}

TEST_F(Casters, TheFlagsChooseWhichViewsListAndWhichAreOccluded) {
    const MeshHandle square = add_square(world.scene);
    const std::uint32_t cube = world.add_cube({0, 0, -20});
    InstanceDesc wall{
        .mesh = square, .transform = {{9, 0, 0, 0, 9, 0, 0, 0, 1}, {0, 0, -10}}, .id = 7};
    views.push_back(views[0]);
    views[1].shadow.emplace();

    wall.flags = {.only_casts = true};
    const InstanceHandle handle = require(world.scene.add(wall));
    for (int frame = 0; frame < 6; ++frame) cull();
    EXPECT_THAT(listed(0), ElementsAre(cube));
    EXPECT_THAT(listed(1), ElementsAre(7));

    wall.flags = {.never_casts = true};
    require(world.scene.set(handle, wall));
    for (int frame = 0; frame < 6; ++frame) cull();
    EXPECT_THAT(listed(0), ElementsAre(7));
    EXPECT_THAT(listed(1), ElementsAre(cube));
    EXPECT_THAT(sorted(require(culler.cull(SphereVolume{{}, 50}))), ElementsAre(cube, 7));
}

TEST_F(Casters, ASettledMapFollowsItsReader) {
    const std::uint32_t cube = world.add_cube({0, 0, -8});
    views.push_back(require(fit_spot_view({{0, 0, -5}, {0, 0, -1}, 20, 0.5F}, read_by_first)));
    views[1].occlusion = true;
    views[1].levels_from.reset();
    views[0] = view_of({.eye = {0, 0, 10}, .far_distance = 16});
    for (int frame = 0; frame < 8; ++frame) cull();
    EXPECT_THAT(listed(1), IsEmpty());
    views[0] = view_of({.eye = {0, 0, 10}, .far_distance = 25});
    cull();
    EXPECT_THAT(listed(1), ElementsAre(cube));
}

TEST_F(Casters, AShadowHasTheLevelThatTheEyeSees) {
    const std::array<Level, 2> levels{{{.error = 0.01F}, {.error = 0.05F}}};
    const MeshHandle mesh =
        require(world.scene.add_mesh({.bounds = unit_cube, .coarser_levels = levels}));
    world.add({.mesh = mesh, .transform = {.position = {0, 0, -5}}});
    world.add({.mesh = mesh, .transform = {.position = {0, 0, 60}}});
    views.push_back(require(fit_spot_view({{0, 0, 75}, {0, 0, -1}, 99, 0.8F}, read_by_first)));
    views.push_back(views[1]);
    views[2].levels_from.reset();
    cull();
    const auto levels_by_id = [&](std::uint32_t view) {
        std::array<int, 2> found{-1, -1};
        for (std::size_t i = 0; i < culler.visible(view).size(); ++i) {
            found.at(culler.visible(view)[i]) = culler.levels(view)[i];
        }
        return found;
    };
    EXPECT_THAT(levels_by_id(0), ElementsAre(0, -1));
    EXPECT_THAT(levels_by_id(1), ElementsAre(0, 2)) << "far behind the eye is coarse too";
    EXPECT_THAT(levels_by_id(2), ElementsAre(2, 1));
}

TEST_F(Casters, ASteadyFrameAllocatesNothing) {
    for (int i = 0; i < 300; ++i) world.add_cube({i % 20 - 10.0, 0, -i / 10.0});
    add_sun({1, -1, 0}, read_by_first);
    views.resize(8);
    const auto frame = [&] {
        const auto faces = require(fit_cube_views(SphereVolume{{0, 3, -9}, 9}, read_by_first));
        std::ranges::copy(faces, views.begin() + 2);
        cull();
    };
    frame();
    const std::size_t before = allocations_so_far();
    frame();
    EXPECT_EQ(allocations_so_far(), before);
}

TEST_F(Casters, BadViewsAreRefusedByName) {
    const auto refusal = [&](const auto& spoil) {
        views.resize(1);
        add_sun({0, -1, 0}, read_by_first);
        spoil(views[1], *views[1].shadow);
        return describe(culler.cull(views));
    };
    require(world.scene.commit());
    const std::array<std::uint32_t, 3> indices{2, 1, 1 << 16};
    const std::span index(indices);
    using Shadow = ShadowDesc&;
    EXPECT_EQ(refusal([](View&, Shadow) {}), "success");
    EXPECT_EQ(refusal([&](View&, Shadow s) { s.readers = index.first(1); }),
              "invalid_argument: view 1: a reader is 2, but the call's last view is 1");
    EXPECT_THAT(refusal([&](View&, Shadow s) { s.readers = index.subspan(1, 1); }),
                HasSubstr("reader 1 is a shadow view"));
    EXPECT_THAT(refusal([](View& v, Shadow) { v.levels_from = 2; }), HasSubstr("levels_from is 2"));
    EXPECT_THAT(refusal([&](View& v, Shadow) { v.bucket_groups = index; }),
                HasSubstr("limit: view 1"));
    EXPECT_THAT(refusal([](View&, Shadow s) { s.filter_texels = -1; }), HasSubstr("filter_texels"));
    EXPECT_THAT(refusal([](View&, Shadow s) { s.receiver_planes[3].offset = NAN; }),
                HasSubstr("receiver plane"));
    EXPECT_THAT(refusal([](View&, Shadow s) {
                    s.reach = SphereVolume{{0, NAN, 0}, 1};
                }),
                HasSubstr("view 1: the shadow's reach: the volume's centre or apex is not finite"));
    EXPECT_THAT(refusal([](View&, Shadow s) { s.reach = ConeVolume{.range = -1}; }),
                HasSubstr("range must be 0 or more"));
    EXPECT_THAT(refusal([&](View&, Shadow) { views[0].levels_from = 1; }),
                HasSubstr("in a circle"));
    views.assign(limits::views + 1, view_of({}));
    EXPECT_EQ(describe(culler.cull(views)), "limit: 257 views are past the limit of 256");
}

TEST(Cascades, EachHoldsItsSliceOfAnyCameraWithRoomForTheFilter) {
    for (std::uint32_t seed = 0; seed < 60; ++seed) {
        Random random(seed);
        const Camera camera = random_camera(random, far_site, 50);
        const View view = view_of(camera);
        const ShadowMapDesc map{333, random_camera(random, {}, 1).clip, {.filter_texels = 5}};
        std::array<Cascade, 3> cascades;
        require(fit_cascades(view, {random.vector(1), 100, 0.5F, {}, 0.25F}, map, cascades));
        EXPECT_LE(cascades[0].begin, camera.near_distance * 1.001F);
        EXPECT_NEAR(cascades[2].end, std::min(camera.far_distance, 100.0F), 0.01);
        EXPECT_FLOAT_EQ(cascades[2].begin, std::lerp(cascades[1].end, cascades[0].end, 0.25F));

        const glm::dmat4 to_world = glm::inverse(glm::dmat4(glm::make_mat4(view.view.data())));
        for (const Cascade& cascade : cascades) {
            std::vector<glm::dvec3> corners;
            for (int corner = 0; corner < 8; ++corner) {
                const double distance = corner < 4 ? cascade.begin : cascade.end;
                const bool parallel = camera.parallel_height > 0;
                const double w = parallel ? 1 : distance;
                const double x =
                    (corner & 1) * 2.0 - 1 + (parallel ? -camera.off_axis : camera.off_axis);
                const glm::dvec4 eye(x * w / view.projection[0],
                                     ((corner & 2) - 1.0) * w / view.projection[5],
                                     tests::sight_z(view) * distance, 1);
                corners.push_back(glm::dvec3(to_world * eye) + glm::make_vec3(view.origin.data()));
                EXPECT_TRUE(is_within(place_in(cascade.view, corners.back()), 333, 5.5)) << seed;
            }
            const double diagonal = std::max({glm::distance(corners[0], corners[7]),
                                              glm::distance(corners[1], corners[6]),
                                              glm::distance(corners[4], corners[7])});
            EXPECT_LT(cascade.texel_width * 333, 1.35 * diagonal) << seed;
        }
    }
}

TEST(Cascades, TexelsStayPutWhileTheCameraMovesAndTurnsFarFromZero) {
    Random random(1);
    std::optional<glm::dvec2> first_fraction;
    std::optional<float> first_width;
    for (int frame = 0; frame < 200; ++frame) {
        const View camera = view_of({.eye = random.near(far_site, 3), .forward = random.vector(1)});
        Cascade cascade;
        require(fit_cascades(camera, {{0.3F, -0.8F, 0.4F}, 10}, {.texels = 2048}, {&cascade, 1}));
        const glm::dvec2 texel = place_in(cascade.view, glm::make_vec3(far_site.data()));
        if (frame == 0) first_fraction = texel;
        if (frame == 0) first_width = cascade.texel_width;
        const glm::dvec2 moved = texel - first_fraction.value_or(texel);
        ASSERT_LT(glm::length(moved - glm::round(moved)), 0.002) << frame;
        ASSERT_EQ(cascade.texel_width, first_width);
    }
}

TEST(LightViews, ACubesFacesHaveTheirTexelsWhereACubeMapDoes) {
    // The face's axis, then those along which its columns and its rows ascend.
    const std::array<glm::dmat3, 6> cube_map{{{1, 0, 0, 0, 0, -1, 0, -1, 0},
                                              {-1, 0, 0, 0, 0, 1, 0, -1, 0},
                                              {0, 1, 0, 1, 0, 0, 0, 0, 1},
                                              {0, -1, 0, 1, 0, 0, 0, 0, -1},
                                              {0, 0, 1, 1, 0, 0, 0, -1, 0},
                                              {0, 0, -1, -1, 0, 0, 0, -1, 0}}};
    for (const bool other : {false, true}) {
        const ClipConvention clip{other ? DepthRange::minus_one_to_one : DepthRange::zero_to_one,
                                  other, other};
        const auto faces = require(fit_cube_views(SphereVolume{far_site, 9}, {100, clip}));
        for (int face = 0; face < 6; ++face) {
            const auto place = [&](const glm::dvec3& point) {
                return place_in(faces[face],
                                glm::make_vec3(far_site.data()) + cube_map[face] * point);
            };
            EXPECT_NEAR(place({2, 1, -0.4}).x, 75, 1e-3);
            EXPECT_NEAR(place({2, 1, -0.4}).y, 40, 1e-3);
            EXPECT_NEAR(place({0.05, 0, 0}).z, other ? 1 : 0, 1e-5);
            EXPECT_TRUE(is_within(place({9, 0, 0}), 100, 0));
            EXPECT_FALSE(is_within(place({11, 0, 0}), 100, 0));
        }
    }
}

TEST(LightViews, ASpotsViewJustHoldsItsConeAndItsFilter) {
    for (const float angle : {0.01F, 0.7F, widest_spot_view}) {
        const View view = require(fit_spot_view({far_site, {0, -3, 0}, HUGE_VALF, angle},
                                                {.texels = 100, .shadow = {.filter_texels = 3}}));
        const glm::dvec3 rim = glm::dvec3(std::sin(angle), -std::cos(angle), 0) * 500.0;
        const glm::dvec3 place = place_in(view, glm::make_vec3(far_site.data()) + rim);
        EXPECT_TRUE(is_within(place, 100, 3.5));
        EXPECT_FALSE(is_within(place, 100, 5));
    }
}

TEST(LightViews, BadLightsAreRefusedByName) {
    EXPECT_THAT(describe(fit_cube_views(SphereVolume{{NAN, 0, 0}, 1}, {})),
                HasSubstr("not finite"));
    EXPECT_THAT(describe(fit_cube_views(SphereVolume{{}, -1}, {})), HasSubstr("0 or more"));
    EXPECT_THAT(describe(fit_cube_views(SphereVolume{}, {.texels = 0})),
                HasSubstr("too few texels"));
    EXPECT_THAT(describe(fit_cube_views(SphereVolume{}, {.texels = 20000})), HasSubstr("limit"));
    EXPECT_THAT(describe(fit_spot_view({}, {}, {.near_distance = 0})), HasSubstr("near_distance"));
    EXPECT_THAT(describe(fit_spot_view({.half_angle = 2}, {})), HasSubstr("fit_cube_views"));
    EXPECT_EQ(describe(fit_spot_view({}, {})), "success") << "a needle with no range";

    const auto refusal = [](const CascadeDesc& desc) {
        std::array<Cascade, 2> cascades;
        return describe(fit_cascades(
            view_of({.far_distance = HUGE_VALF,
                     .clip = {.depth_range = DepthRange::zero_to_one, .reversed_depth = true}}),
            desc, {}, cascades));
    };
    const std::array<float, 2> descending{9, 3};
    EXPECT_THAT(refusal({}), HasSubstr("need a distance"));
    EXPECT_THAT(refusal({.distance = -1}), HasSubstr("past the camera's near plane"));
    EXPECT_THAT(refusal({.direction = {}, .distance = 9}), HasSubstr("direction"));
    EXPECT_THAT(refusal({.ends = descending}), HasSubstr("ascend"));
    EXPECT_THAT(refusal({.distance = 9, .blend = NAN}), HasSubstr("blend"));
}

}  // namespace
}  // namespace sightline::test
